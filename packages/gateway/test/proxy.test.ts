import dns from "node:dns/promises";
import { once } from "node:events";
import http from "node:http";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { openChannel } from "../src/index.ts";

const log = { debug() {}, info() {}, warn() {}, error() {} };

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

test("a proxy's password is masked where it quotes the request, and its refusals say what to set", async () => {
  const lookup = vi.spyOn(dns, "lookup").mockRejectedValue(new Error("This machine knows no outside name."));
  syncBuiltinESMExports();
  onTestFinished(() => {
    lookup.mockRestore();
    syncBuiltinESMExports();
    vi.unstubAllEnvs();
  });
  const proxy = http.createServer(({ url, headers }, response) =>
    response.writeHead(503).end(`${url} with ${headers["proxy-authorization"]}`),
  );
  proxy.on("connect", (_request, socket) => socket.end("HTTP/1.1 407 Who?\r\n\r\n"));
  const url = `http://me:hunter2@127.0.0.1:${await listen(proxy)}`;
  for (const [name, value] of Object.entries({ http_proxy: url, https_proxy: url, no_proxy: "", NO_PROXY: "" })) {
    vi.stubEnv(name, value);
  }
  const channel = openChannel({ network: ["example.test"], log, onEvent() {} });
  const port = await listen(net.createServer((socket) => channel.accept(socket)));
  function send(line: string) {
    const socket = net.connect(port, "127.0.0.1");
    socket.write(`${line} HTTP/1.0\r\nhost: example.test\r\nconnection: close\r\n\r\n`);
    return text(socket);
  }

  expect(await send("GET http://example.test/a")).toMatch(/http:\/\/example.test\/a with Basic \*+(\r|$)/);
  expect(await send("CONNECT example.test:443")).toMatch(/403.*The proxy in https_proxy wants a user and password/s);
  await channel.close();
});
