// Node's fetch compiles a WebAssembly parser in each process, which costs more than all else in a short command.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline, Readable } from "node:stream";

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer | Readable;
  /** It also cuts the reply's body short. */
  signal?: AbortSignal;
}

/** Resolves with the head of the reply, whose body the caller must read. It follows no redirect. */
export function sendRequest(url: string, { body, ...options }: HttpRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // An upload that is refused halfway leaves its connection unfit for the next request.
    const agent = body instanceof Readable ? false : undefined;
    const request = (/^https:/i.test(url) ? https : http).request(url, { ...options, agent }, resolve);
    // When every address of a name fails, the error that holds them has no message.
    request.on("error", (error) => reject(error instanceof AggregateError ? error.errors[0] : error));
    if (body instanceof Readable) pipeline(body, request, (error) => error && reject(error));
    else request.end(body);
  });
}
