import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { findEndpoint } from "../../packages/sandbox/src/docker/endpoint.mjs";
import { SetupError } from "./machine.mjs";

/** Set-up speaks plain HTTP only. An engine behind SSH or TLS is left to the CLI's own client. */
export function isPlainHost(host) {
  return host.startsWith("unix://") || (host.startsWith("tcp://") && !findEndpoint().tls);
}

export async function answers(host) {
  if (host.startsWith("unix://") && !existsSync(socketOf(host))) return false;
  return succeeds(host, "/_ping", AbortSignal.timeout(10_000)).catch(() => false);
}

export function hasImage(host, name) {
  return succeeds(host, `/images/${name}/json`);
}

export async function imageId(host, name) {
  return (await json(await send(host, { path: `/images/${name}/json` }))).Id;
}

/** `docker save | docker load`. */
export async function copyImages(from, to, names) {
  const body = await send(from, { path: `/images/get?${new URLSearchParams(names.map((name) => ["names", name]))}` });
  await makeImage(to, "/images/load", { quiet: "1" }, { body });
}

/** Pulls, imports, loads or builds. The engine reports a failure by its status, or else in the middle of its progress. */
export async function makeImage(host, path, query, { body, answerWithinMs } = {}) {
  const patience = new AbortController();
  const timer = answerWithinMs && setTimeout(() => patience.abort(), answerWithinMs);
  const options = { method: "POST", path: `${path}?${new URLSearchParams(query)}`, signal: patience.signal };
  const response = await send(host, options, body)
    .catch((error) => {
      throw new SetupError(patience.signal.aborted ? `no answer in ${answerWithinMs / 1000} s` : error.message);
    })
    .finally(() => clearTimeout(timer));
  let output = "";
  for await (const line of createInterface({ input: response })) {
    if (!line) continue;
    const event = JSON.parse(line);
    output = (output + (event.stream ?? "")).slice(-4000);
    if (event.error || response.statusCode !== 200) throw new SetupError(output + (event.error ?? event.message));
  }
}

async function succeeds(host, path, signal) {
  const response = await send(host, { path, signal });
  response.resume();
  return response.statusCode === 200;
}

async function send(host, options, body) {
  const url = host.startsWith("unix://") ? undefined : new URL(host);
  const address = url ? { host: url.hostname, port: url.port || 2375 } : { socketPath: socketOf(host) };
  const headers = body ? { "content-type": "application/x-tar" } : {};
  const outgoing = request({ ...address, ...options, headers, agent: false });
  if (body) body.on("error", (error) => outgoing.destroy(error)).pipe(outgoing);
  else outgoing.end();
  const [response] = await once(outgoing, "response");
  return response;
}

function socketOf(host) {
  return host.slice("unix://".length);
}
