import net from "node:net";
import { expect, test } from "vitest";
import { probeHost, probeProvider } from "../src/index.ts";
import { json, listen, startUpstream } from "./rig.ts";

const log = { debug() {}, info() {}, warn() {}, error() {} };

test("a host that takes a connection and says nothing fails its probe", async () => {
  const host = `127.0.0.1:${await listen(net.createServer((socket) => socket.on("error", () => {}).resume()))}`;

  await Promise.all([
    expect(probeHost(host, { network: [host], credentials: [], log }, 200)).rejects.toThrow(/no answer.*HTTPS_PROXY/s),
    expect(probeProvider("openai", { baseUrl: `http://${host}`, key: "" }, 200)).rejects.toThrow(/no answer.*BASE_URL/),
  ]);
});

test("a web site beside an API that lists no models is not taken for a refusal of the key", async () => {
  const upstream = await startUpstream((response, { url }) => json({}, url === "/v1/models" ? 404 : 403)(response));

  const finding = await probeProvider("anthropic", { baseUrl: upstream.url, key: "key" });

  expect(finding).toEqual({ note: expect.stringContaining("the key is untried") });
});
