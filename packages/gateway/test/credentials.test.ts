import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import tls from "node:tls";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { issueFor } from "../src/egress/credentials/certificates.ts";
import { holdCredentials, openChannel } from "../src/index.ts";

const TOKEN = "tok/en+0123456789=";
const log = { debug() {}, info() {}, warn() {}, error() {} };
const identity = await issueFor(["127.0.0.1"]);

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections?.());
  return `127.0.0.1:${server.address().port}`;
}

/** A private host, a second port of the same machine, and a gateway that holds the first one's token. */
async function start(answer, { trusted = true } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-ca-"));
  writeFileSync(join(dir, "ca.pem"), identity.authority);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", trusted ? join(dir, "ca.pem") : "");
  const [seen, reports] = [[], []];
  const serve = () =>
    https.createServer(identity, async (request, response) => {
      seen.push({ ...request.headers, body: String(await buffer(request)) });
      answer(response, request);
    });
  const [host, other] = [await listen(serve()), await listen(serve())];
  const credentials = holdCredentials([{ host, tokenEnv: "LOOPYARD_SECRET_A" }], { LOOPYARD_SECRET_A: `${TOKEN}\r\n` });
  const channel = openChannel({
    network: ["127.0.0.1"],
    credentials,
    log,
    onEvent: (event) => event.message && reports.push(event.message),
  });
  const [, port] = (await listen(net.createServer((socket) => channel.accept(socket)))).split(":");
  const ca = await channel.authorities();
  onTestFinished(async () => {
    await channel.close();
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true });
  });

  async function ask(line: string, { to = host, body = undefined, ...headers } = {}) {
    const [method, path] = line.split(" ");
    const tunnel = http.request({ host: "127.0.0.1", port, method: "CONNECT", path: to, agent: false }).end();
    const [, socket] = await once(tunnel, "connect");
    const createConnection = () => tls.connect({ socket, host: "127.0.0.1", ca });
    const [reply] = await once(http.request({ method, path, headers, createConnection }).end(body), "response");
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }
  return { host, other, seen, reports, ask };
}

test("the token goes with reads, to its own host and port alone", async () => {
  const { host, other, seen, ask } = await start((response) => response.end());
  const fetching = { "content-type": "application/x-git-upload-pack-request", body: "0000" };
  const carries = async (line: string, more = {}) => {
    expect((await ask(line, more)).status, line).toBe(200);
    return seen.at(-1).authorization === `Bearer ${TOKEN}`;
  };
  for (const line of ["GET /@a%2fb", "HEAD /a", "GET /r.git/info/refs?service=git-upload-pack"]) {
    expect(await carries(line, { authorization: "Bearer placeholder" }), line).toBe(true);
  }
  expect(await carries("POST /My%20Team/r.git/git-upload-pack", fetching)).toBe(true);
  expect(seen.at(-1).body).toBe("0000");

  for (const line of [
    "PUT /a",
    "POST /r.git/git-receive-pack",
    "GET /r.git/info/refs?service=git%2Dreceive-pack",
    "GET /a?_method=DELETE",
    ...["?/", ";/", "%3F/", "/../"].map((trick) => `POST /publish${trick}git-upload-pack`),
  ]) {
    expect(await carries(line, line.startsWith("GET") ? {} : fetching), line).toBe(false);
  }
  expect(await carries("GET /a", { to: other, host })).toBe(false);

  const steering = { host: other, "x-forwarded-host": other, "x-http-method-override": "PUT", range: "bytes=0-3" };
  expect(await carries("GET /a", { ...steering, "content-length": 1, body: "x" })).toBe(true);
  const { authorization: _, connection: __, ...sent } = seen.at(-1);
  expect(sent).toEqual({ host, "accept-encoding": "identity", body: "" });
  expect((await ask(`GET https://${other}/a`)).status).toBe(400);
});

test("an echo of the token is masked, and a package keeps its bytes", async () => {
  const tarball = gzipSync("A package.");
  const echo = `Bearer ${TOKEN}.`;
  const pages = {
    "/plain": [echo, { "x-echo": echo, location: `/?t=${encodeURIComponent(TOKEN)}`, "set-cookie": "session=1" }],
    "/gzip": [gzipSync(echo), { "content-encoding": "gzip" }],
    "/twice": [brotliCompressSync(gzipSync(echo)), { "content-encoding": "gzip, br" }],
    "/unknown": [echo, { "content-encoding": "zstd" }],
    "/a.tgz": [tarball, { "content-encoding": "gzip" }],
  };
  const { ask } = await start((response, { url }) => {
    const [body, headers] = pages[url];
    response.writeHead(200, { ...headers, "content-length": body.length }).end(body);
  });
  const masked = `${"*".repeat(echo.length - 1)}.`;

  for (const path of ["/plain", "/gzip", "/twice"]) expect(String((await ask(`GET ${path}`)).body), path).toBe(masked);
  const { headers } = await ask("HEAD /plain");
  expect(headers).toMatchObject({ "x-echo": masked, location: expect.stringMatching(/^\/\?t=\*+$/) });
  expect(headers["set-cookie"]).toBeUndefined();
  expect((await ask("GET /unknown")).status).toBe(502);
  expect(await ask("GET /a.tgz")).toMatchObject({ body: tarball, headers: { "content-encoding": "gzip" } });
});

test.each([
  [true, /refused LOOPYARD_SECRET_A \(HTTP 401\)/],
  [false, /certificate is not trusted.*set NODE_EXTRA_CA_CERTS/],
])("with the host trusted: %s, the user is told what to mend", async (trusted, told) => {
  const { seen, reports, ask } = await start((response) => response.writeHead(401).end(), { trusted });
  await ask("GET /a");
  expect(reports).toEqual([expect.stringMatching(told)]);
  expect(seen).toHaveLength(trusted ? 1 : 0);
});
