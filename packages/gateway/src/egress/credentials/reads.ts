// Which requests get a credential, and in what form.
import type { IncomingHttpHeaders } from "node:http";
import { type Destination, isLoopback } from "@loopyard/network";
import type { HeldCredential } from "./credentials.ts";

/**
 * Every other header is dropped. Some would turn a read into a write (X-HTTP-Method-Override), send it to another site
 * (X-Forwarded-Host), or fetch an echo of the token in pieces too small to be recognised (Range).
 */
const PASSED = /^(accept|user-agent|cache-control|pragma|if-none-match|if-modified-since|git-protocol|npm-[\w-]+)$/;
const OF_A_BODY = /^(content-(type|length|encoding)|transfer-encoding)$/;

/** No query, parameter or dot segment, with which a server could read the path as another route's. */
const GIT_FETCH = /^(\/(?!\.\.?\/)([\w.~@+-]|%20|%[89a-f][\da-f])+)*\/git-upload-pack$/i;

/** The headers to send with the token among them, or nothing if this request must go without it. */
export function authorizedRead(
  credential: HeldCredential,
  { host, port, secure, path }: Destination & { path: string },
  method: string,
  headers: IncomingHttpHeaders,
): IncomingHttpHeaders | undefined {
  // A container must not be able to put the token on the wire in the clear, by asking for http:// on a TLS port.
  const isSafeWire = secure || port === 80 || isLoopback(host);
  if (!isSafeWire || !isRead(method, path, headers)) return undefined;
  const kept = Object.entries(headers).filter(
    ([name]) => PASSED.test(name) || (method === "POST" && OF_A_BODY.test(name)),
  );
  return { ...Object.fromEntries(kept), "accept-encoding": "identity", ...credential.header };
}

function isRead(method: string, path: string, headers: IncomingHttpHeaders): boolean {
  if (method === "POST") {
    return GIT_FETCH.test(path) && headers["content-type"] === "application/x-git-upload-pack-request";
  }
  const query = new URLSearchParams(/\?(.*)/.exec(path)?.[1]);
  // A push starts with a GET, and some frameworks take the real method from the query.
  const writes = query.getAll("service").includes("git-receive-pack") || query.has("_method");
  return (method === "GET" || method === "HEAD") && !writes;
}
