import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sendRequest } from "./http.ts";

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("no request follows an upload on its connection, since the server may have stopped reading", async () => {
  const url = await serve((request, response) => {
    request.resume().on("end", () => response.end(String(request.socket.remotePort)));
  });
  const portOf = async (body?: Readable) => text(await sendRequest(url, { method: "POST", body }));
  const kept = await portOf();
  expect(await portOf(Readable.from(["pack"]))).not.toBe(kept);
  expect(await portOf()).toBe(kept);
});

test("a body that fails fails the request, and an abort cuts a reply short", async () => {
  const url = await serve((request, response) => void (request.method === "GET" && response.write("half")));
  const body = new Readable({ read: () => body.destroy(new Error("git died")) });
  await expect(sendRequest(url, { method: "POST", body })).rejects.toThrow("git died");

  const abort = new AbortController();
  const reading = text(await sendRequest(url, { signal: abort.signal }));
  abort.abort();
  await expect(reading).rejects.toThrow("aborted");
});
