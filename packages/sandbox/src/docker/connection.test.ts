import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MissingError } from "@loopyard/core";
import { expect, onTestFinished, test } from "vitest";
import { chosenEndpoint, noAnswer, optionsFor } from "./connection.ts";

const idOf = (name: string) => createHash("sha256").update(name).digest("hex");
const context = (name: string, Host: string) => ({
  [`.docker/contexts/meta/${idOf(name)}/meta.json`]: JSON.stringify({ Name: name, Endpoints: { docker: { Host } } }),
});

function homeWith(files: Record<string, string>) {
  const HOME = mkdtempSync(join(tmpdir(), "loopyard-docker-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), text);
  }
  return HOME;
}

test("DOCKER_HOST comes first, then DOCKER_CONTEXT, the current context and the default, but never a leftover socket", () => {
  const HOME = homeWith({
    ".docker/config.json": '\ufeff{\r\n"currentContext": "colima"}\r\n',
    ".docker/run/docker.sock": "",
    "empty/config.json": "",
    ...context("colima", "unix:///colima.sock"),
    ...context("orbstack", "unix:///orbstack.sock"),
  });
  const socket = (env: object) => optionsFor(chosenEndpoint({ HOME, ...env })).socketPath;
  expect(socket({ DOCKER_HOST: "unix:///given.sock", DOCKER_CONTEXT: "orbstack" })).toBe("/given.sock");
  expect(socket({ DOCKER_HOST: "", DOCKER_CONTEXT: "orbstack" })).toBe("/orbstack.sock");
  expect(socket({})).toBe("/colima.sock");
  expect(socket({ DOCKER_CONTEXT: "default" })).toBe("/var/run/docker.sock");
  expect(socket({ DOCKER_CONFIG: join(HOME, "empty") })).toBe("/var/run/docker.sock");
});

test("a context brings its own certificates", () => {
  const HOME = homeWith({
    ...context("vm", "tcp://vm.example.com"),
    [`.docker/contexts/tls/${idOf("vm")}/docker/ca.pem`]: "the CA",
  });
  const options = optionsFor(chosenEndpoint({ HOME, DOCKER_CONTEXT: "vm" }));
  expect(options).toEqual({ protocol: "https", host: "vm.example.com", port: 2376, ca: Buffer.from("the CA") });
});

test("a missing context, a broken file and a bad address are each named", () => {
  const HOME = homeWith({ ".docker/config.json": '{"auths": secret' });
  expect(() => chosenEndpoint({ HOME, DOCKER_CONTEXT: "gone" })).toThrow('There is no Docker context "gone"');
  expect(() => chosenEndpoint({ HOME })).toThrow(/^Docker's \S+config.json cannot be read \(it is not JSON\)/);
  expect(() => optionsFor(chosenEndpoint({ DOCKER_HOST: "/run/docker.sock" }))).toThrow(MissingError);
});

test("an engine that is down is named with what chose it, and Podman's socket is offered", () => {
  const XDG_RUNTIME_DIR = homeWith({ "podman/podman.sock": "" });
  const { message } = noAnswer({ host: "unix:///a.sock", namedBy: "DOCKER_HOST" }, "refused", { XDG_RUNTIME_DIR });
  expect(message).toContain("at unix:///a.sock, which DOCKER_HOST names");
  expect(message).toContain(`export DOCKER_HOST=unix://${XDG_RUNTIME_DIR}/podman/podman.sock`);
});
