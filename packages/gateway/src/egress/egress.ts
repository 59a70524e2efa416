import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { connect as connectTls } from "node:tls";
import { AwakeTimer, formatDuration, within } from "@loopyard/core";
import type { Emit } from "../events.ts";
import type { Exchange } from "../inference/inference.ts";
import { Refusal } from "../refusal.ts";
import { formatTarget, Policy, type Target } from "./policy.ts";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

/** A connection that is open lasts no longer than its pass or its setup, whose clocks run on meanwhile. */
const DIAL_TIMEOUT_MS = 30_000;

/** How many refused hosts are reported, so that a scan cannot flood the journal. */
const MAX_REPORTED = 100;

export class HostRefusal extends Refusal {
  override name = "HostRefusal";
}

/** A request in proxy form. `path` is as it was sent. */
export interface Resource extends Target {
  secure: boolean;
  authority: string;
  path: string;
}

/** The HTTP proxy to the hosts that `network` lists. */
export class Egress {
  private readonly policy: Policy;
  private readonly reported = new Set<string>();

  constructor(
    network: string[],
    private readonly emit: Emit,
  ) {
    this.policy = new Policy(network);
  }

  /** Resolves once, and dials only addresses that passed. */
  async dial(target: Target, signal: AbortSignal): Promise<Socket> {
    const { host, port } = target;
    if (!this.policy.allowsHost(target)) this.refuse(target, "it is not listed", target);
    const late = (): Error =>
      new Error(`${formatTarget(target)} did not answer in ${formatDuration(DIAL_TIMEOUT_MS)}.`);
    const found = await within(DIAL_TIMEOUT_MS, lookup(host, { all: true }), late);
    const allowed = found.filter(({ address }) => this.policy.allowsAddress(address, port));
    const [first] = allowed;
    if (!first) {
      const { address } = found.find(({ family }) => family === 4) ?? (found[0] as LookupAddress);
      this.refuse(target, `its address ${address} is not public`, { host: address, port });
    }
    const checked: LookupFunction = (_name, { all }, done) =>
      all ? done(null, allowed) : done(null, first.address, first.family);
    const socket = connect({ host, port, lookup: checked, signal, noDelay: true, allowHalfOpen: true });
    using _ = new AwakeTimer(() => socket.destroy(late()), DIAL_TIMEOUT_MS);
    await once(socket, "connect");
    return socket;
  }

  async tunnel(client: Duplex, server: Socket): Promise<void> {
    const sent = pipeline(client, server);
    const received = pipeline(server, client);
    for (const side of [client, server]) side.on("data", () => this.emit({ kind: "traffic" }));
    await Promise.all([sent, received]);
  }

  async forward(resource: Resource, { request, response, signal }: Exchange): Promise<void> {
    const { host, secure, authority, path } = resource;
    const socket = await this.dial(resource, signal);
    try {
      const outgoing = http.request({
        method: request.method,
        path,
        // The URL decides the host, so that a listed host's address cannot front for another site.
        headers: { ...endToEnd(request.headers), host: authority },
        createConnection: () => (secure ? connectTls({ socket, host, servername: isIP(host) ? "" : host }) : socket),
      });
      request.pipe(outgoing);
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject);
      });
      const { "transfer-encoding": _framing, ...headers } = endToEnd(reply.headers);
      const relayed = pipeline(reply, response.writeHead(reply.statusCode ?? 502, headers));
      reply.on("data", () => this.emit({ kind: "traffic" }));
      await relayed;
    } finally {
      socket.destroy();
    }
  }

  private refuse(target: Target, why: string, needed: Target): never {
    const usual = (needed.port === 80 || needed.port === 443) && !isIP(needed.host);
    const entry = JSON.stringify(usual ? needed.host : formatTarget(needed));
    const message = `${formatTarget(target)} was refused: ${why}. To allow it, add to the manifest: network: [${entry}]`;
    if (!this.reported.has(message) && this.reported.size < MAX_REPORTED) {
      this.reported.add(message);
      this.emit({ kind: "refused-host", host: target.host, message });
    }
    throw new HostRefusal(message, 403);
  }
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  // The framing stays whatever Connection names, or a body could pass for a second request.
  const named = (headers.connection?.toLowerCase().split(/\s*,\s*/) ?? []).filter(
    (name) => name !== "content-length" && name !== "transfer-encoding",
  );
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name) && !named.includes(name)),
  );
}
