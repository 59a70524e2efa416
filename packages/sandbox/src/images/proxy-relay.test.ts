import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const RELAY = fileURLToPath(new URL("../../../../docker/proxy-relay.cjs", import.meta.url));

test("a build is not shown the pages on which a proxy quotes its password", async () => {
  const quoting = http.createServer(({ method, url, headers }, response) => {
    const isFound = method === "GET" && url.endsWith("/found");
    response.writeHead(isFound || method === "TRACE" ? 200 : 401, { "www-authenticate": "Basic" });
    response.end(isFound ? "A package." : headers["proxy-authorization"]);
  });
  await once(quoting.listen(0, "127.0.0.1"), "listening");
  const relay = spawn(process.execPath, [RELAY]);
  const exited = once(relay, "exit");
  onTestFinished(async () => {
    relay.stdin.end();
    await exited;
    quoting.close();
  });
  const proxy = { host: "127.0.0.1", port: quoting.address().port, headers: { "proxy-authorization": "Basic real" } };
  relay.stdin.write(`${JSON.stringify({ proxies: { "Basic build": proxy }, authorities: [] })}\n`);
  const port = Number.parseInt(String(await once(relay.stdout, "data")), 10);

  async function ask(method: string, path: string) {
    const headers = { "proxy-authorization": "Basic build" };
    const options = { host: "127.0.0.1", port, method, path: `http://example.test${path}`, headers, agent: false };
    const [reply] = await once(http.request(options).end(), "response");
    return [reply.statusCode, reply.headers["www-authenticate"], await text(reply)];
  }
  expect(await ask("GET", "/found")).toEqual([200, "Basic", "A package."]);
  expect(await ask("GET", "/private")).toEqual([401, "Basic", ""]);
  expect(await ask("TRACE", "/")).toEqual([405, undefined, ""]);
});
