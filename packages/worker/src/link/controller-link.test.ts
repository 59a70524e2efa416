import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { VERSION_HEADER } from "@loopyard/core";
import { expect, onTestFinished, test } from "vitest";
import { ControllerLink, isControllersFault } from "./controller-link.ts";

const ATTEMPT = { runId: "run-1", token: "token" };

/** A link to a controller that answers with these statuses in turn. */
async function linkTo(statuses: number[], headers: object = { [VERSION_HEADER]: "1.0.0+a" }) {
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(statuses.shift(), { ...headers }).end('{"counted":true}'));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return new ControllerLink(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, "secret", "1.0.0+a");
}

test("a report outlasts a failing controller, while a log is given up, so that it cannot hold the report back", async () => {
  const [forReport, forLog] = await Promise.all([linkTo([500, 408, 500, 500, 200]), linkTo([500, 500, 500, 200])]);
  await Promise.all([
    expect(forReport.report(ATTEMPT, {})).resolves.toBe(true),
    expect(forLog.log(ATTEMPT, 0, Buffer.from("text"))).rejects.toThrow("answered 500"),
  ]);
});

test("a pack that the controller fails on is told from one that cannot be made here", async () => {
  const link = await linkTo([500]);
  const broken = new Readable({ read: () => void broken.destroy(new Error("git failed")) });
  const faultOf = (pack: Readable) => link.sendPack("run-1", pack).catch(isControllersFault);
  expect([await faultOf(Readable.from(["PACK"])), await faultOf(broken)]).toEqual([true, false]);
});

test("a worker refuses a controller that names no version, and so checks none", async () => {
  const link = await linkTo([200], {});
  const both = /The worker is Loopyard 1\.0\.0\+a and the controller is Loopyard 0\.1\.0 \(an early build/;
  await expect(link.installation()).rejects.toThrow(both);
  await expect(link.refused).rejects.toThrow(both);
});
