import { expect, test } from "vitest";
import { commandOf } from "./container.ts";
import { readinessOf } from "./readiness.ts";

const image = {
  Healthcheck: { Test: ["CMD-SHELL", "curl -f localhost"] },
  ExposedPorts: { "80/tcp": {}, "53/udp": {}, 443: {} },
};

test.each([
  ["`ready`, after `port`", { ready: "ok", port: 8 }, image, [8], ["/bin/sh", "-c", "ok"]],
  ["`ready` alone", { ready: "ok" }, image, [], ["/bin/sh", "-c", "ok"]],
  ["`port`", { port: 8 }, image, [8], undefined],
  ["a HEALTHCHECK for a shell", {}, image, [], ["/bin/sh", "-c", "curl -f localhost"]],
  ["a HEALTHCHECK as a list", {}, { Healthcheck: { Test: ["CMD", "ping", "a b"] } }, [], ["ping", "a b"]],
  ["an exposed TCP port", {}, { ...image, Healthcheck: { Test: ["NONE"] } }, [443, 80], undefined],
  ["nothing", {}, {}, [], undefined],
])("a service is waited for by %s", (_what, spec, config, ports, argv) => {
  const readiness = readinessOf(spec, config);
  expect([readiness.ports, readiness.command?.argv]).toEqual([ports, argv]);
});

test("`command` replaces the image's CMD, and not its ENTRYPOINT", () => {
  expect(commandOf({}, { Entrypoint: ["init"], Cmd: ["serve"] })).toEqual(["init", "serve"]);
  expect(commandOf({ command: ["-c", ""] }, { Entrypoint: ["init"], Cmd: ["serve"] })).toEqual(["init", "-c", ""]);
  expect(commandOf({}, { Entrypoint: [""], Cmd: null })).toEqual([]);
});
