import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { json, message, SELF_URL, startGateway, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

/** Sends CONNECT and the first request in one write, as an eager client does. */
function tunnel(gateway, authority, inner = "GET /a HTTP/1.1\r\nhost: x\r\nconnection: close\r\n\r\n") {
  const socket = net.connect(gateway.port, "127.0.0.1");
  socket.write(`CONNECT ${authority} HTTP/1.1\r\nhost: ${authority}\r\n\r\n${inner}`);
  return text(socket);
}

test("a listed registry is reached by absolute URI and by CONNECT", async () => {
  const registry = await startUpstream(json({ name: "left-pad" }));
  const gateway = await startGateway({ network: ["LocalHost", `127.0.0.1:${registry.port}`] });
  const headers = { host: "other.example.com", "proxy-authorization": "x" };
  const reply = await gateway.send(`http://localhost:${registry.port}/@a%2fb?c`, { d: 1 }, { headers });
  expect(reply.text).toBe('{"name":"left-pad"}');
  expect(registry.requests).toMatchObject([
    { url: "/@a%2fb?c", body: { d: 1 }, headers: { host: `localhost:${registry.port}` } },
  ]);
  expect(registry.requests[0].headers["proxy-authorization"]).toBeUndefined();
  expect(await tunnel(gateway, `localhost:${registry.port}`)).toMatch(/^HTTP\/1.1 200.*left-pad/s);
});

test.each([[[]], [["localhost"]], [["*"]]])(
  "with network %j, loopback is refused with a line to add",
  async (network) => {
    const registry = await startUpstream(json({}));
    const gateway = await startGateway({ network });
    expect((await gateway.send(`http://localhost:${registry.port}/`, {})).status).toBe(403);
    expect(await tunnel(gateway, `localhost:${registry.port}`)).toMatch(/^HTTP\/1.1 403/);
    const line = `network: ["${network.length ? "127.0.0.1" : "localhost"}:${registry.port}"]`;
    expect(gateway.seen("refused-host")).toMatchObject([{ host: "localhost", message: expect.stringContaining(line) }]);
    expect(registry.requests).toEqual([]);
  },
);

test("a model request in proxy form is served and charged", async () => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(1, 1)) });
  expect((await gateway.send(`${SELF_URL}/v1/messages`, message())).status).toBe(200);
  expect((await gateway.send(`${SELF_URL}/v1/x/../messages`, message())).status).toBe(404);
  const body = JSON.stringify(message());
  const inner = `POST /v1/messages HTTP/1.1\r\nhost: x\r\nconnection: close\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  expect(await tunnel(gateway, new URL(SELF_URL).host, inner)).toContain("output_tokens");
  expect(await gateway.spent()).toBe(220);
});

test("closing the channel cuts a tunnel", async () => {
  const registry = await startUpstream(() => {});
  const gateway = await startGateway({ network: ["127.0.0.1"] });
  const received = tunnel(gateway, `127.0.0.1:${registry.port}`);
  const [, response] = await once(registry.server, "request");
  await Promise.all([once(response, "close"), gateway.channel.close()]);
  expect(await received).toBe("HTTP/1.1 200 Connection Established\r\n\r\n");
});
