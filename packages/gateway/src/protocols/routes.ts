import { anthropic } from "./anthropic.ts";
import { gemini } from "./gemini.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";
import type { Protocol, Route } from "./protocol.ts";

export interface Endpoint extends Route {
  protocol: Protocol;
  path: string;
  query: URLSearchParams;
}

/** Matches the target as it was sent. Nothing is decoded or normalised, so nothing can be read two ways. */
export function endpointOf(target: string): Endpoint | undefined {
  const [path = "", search = ""] = target.split("?", 2);
  for (const protocol of [anthropic, openaiResponses, openaiChat, gemini]) {
    const route = protocol.route(path);
    if (!route) continue;
    const pairs = search.split("&").filter((pair) => protocol.query.includes(pair));
    return { ...route, protocol, path, query: new URLSearchParams(pairs.join("&")) };
  }
  return undefined;
}
