import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { answerWith, tokensIn } from "./answer.ts";
import { anthropic } from "./protocols/anthropic.ts";
import { gemini } from "./protocols/gemini.ts";
import { openaiChat } from "./protocols/openai-chat.ts";
import { openaiResponses } from "./protocols/openai-responses.ts";
import type { Protocol, ServerEvent } from "./protocols/protocol.ts";
import type { Completion, HttpReply, Script, ScriptedRequest } from "./script.ts";

const PROTOCOLS: Protocol<unknown>[] = [anthropic, openaiResponses, openaiChat, gemini] as Protocol<unknown>[];

export interface ScriptedModel extends AsyncDisposable {
  /** The base URL for every provider. */
  url: string;
  /** Every request that reached the script, in order. */
  requests: ScriptedRequest[];
  close(): Promise<void>;
}

/** Serves the providers' APIs on loopback, with a script for a model. With no `key`, any key will do. */
export async function startScriptedModel({ script, key }: { script: Script; key?: string }): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  const recorded: Script = (request) => {
    requests.push(request);
    return script(request);
  };
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "/", "http://localhost");
    if (request.method === "GET" && url.pathname.endsWith("/models")) {
      const admitted = key === undefined || PROTOCOLS.some((each) => each.key(request.headers, url) === key);
      const body = admitted ? { data: [] } : { error: { message: "The API key is not valid." } };
      return send(response, { status: admitted ? 200 : 401, body });
    }
    const countsTokens = /(?:\/count_tokens|:countTokens)$/;
    const path = url.pathname.replace(/\/count_tokens$/, "").replace(/:countTokens$/, ":generateContent");
    const protocol = PROTOCOLS.find(({ route }) => request.method === "POST" && route.test(path));
    if (!protocol) return send(response, { status: 404, body: { error: { message: `No route ${url.pathname}.` } } });
    const refuse = (status: number, message: string): void =>
      send(response, { status, headers: { "x-should-retry": "false" }, body: protocol.error(status, message) });
    if (key !== undefined && protocol.key(request.headers, url) !== key)
      return refuse(401, "The API key is not valid.");
    const served = countsTokens.test(url.pathname)
      ? count(protocol, request, response)
      : complete(protocol, recorded, url, request, response);
    // Every CLI gives up at once on a 400, so a broken script fails its test instead of hanging it.
    served.catch((error) => refuse(400, `The scripted model could not answer: ${error}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, requests, close, [Symbol.asyncDispose]: close };
}

async function count(protocol: Protocol<unknown>, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const field = protocol.provider === "gemini" ? "totalTokens" : "input_tokens";
  send(response, { status: 200, body: { [field]: tokensIn(await text(request)) } });
}

async function complete(
  protocol: Protocol<unknown>,
  script: Script,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const raw = await text(request);
  const body = JSON.parse(raw);
  const conversation = protocol.read(body, url);
  const { model, prompt, system, toolResults } = conversation;
  const reply = await script({
    provider: protocol.provider,
    model,
    prompt: prompt.filter(Boolean).join("\n"),
    system: system.filter(Boolean).join("\n"),
    turn: toolResults.length + 1,
    toolResults,
    headers: request.headers,
    body,
  });
  if ("status" in reply) {
    const fallback = protocol.error(reply.status, STATUS_CODES[reply.status] ?? "Overloaded");
    return send(response, { ...reply, body: reply.body ?? fallback });
  }
  const answer = answerWith(reply, conversation, raw);
  if (conversation.stream) return stream(response, protocol.events(answer, body), reply.cut);
  const json = JSON.stringify(protocol.whole(answer));
  response.writeHead(200, { "content-type": "application/json" });
  if (isCut(reply.cut)) drop(response, json.slice(0, json.length / 2));
  else response.end(json);
}

function stream(response: ServerResponse, events: ServerEvent[], cut: Completion["cut"]): void {
  const frames = events.map(
    ({ name, data }) =>
      `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`,
  );
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
  if (isCut(cut)) {
    drop(response, frames.slice(0, cut === true ? events.findIndex(({ settles }) => settles) : cut).join(""));
    return;
  }
  for (const frame of frames) response.write(frame);
  response.end();
}

function isCut(cut: Completion["cut"]): cut is number | true {
  return cut !== undefined && cut !== false;
}

function drop(response: ServerResponse, sent: string): void {
  response.flushHeaders();
  response.write(sent, () => response.socket?.end());
}

function send(response: ServerResponse, { status, headers, body }: HttpReply): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
