import { type Answer, allInput, type Protocol, pieces, textOf } from "./protocol.ts";

interface Part {
  text?: string;
  functionResponse?: { response: { output?: unknown; content?: unknown } };
}

interface Body {
  contents: { role?: string; parts: Part[] }[];
  systemInstruction?: { parts: Part[] };
  generationConfig?: { maxOutputTokens?: number };
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const ROUTE = /\/models\/([^/:]+):(generateContent|streamGenerateContent)$/;

const STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

function chunk({ id, model, usage, truncated }: Answer, parts: object[], last: boolean): object {
  const output = last ? usage.output : 0;
  const finishReason = truncated ? "MAX_TOKENS" : "STOP";
  return {
    candidates: [{ index: 0, content: { role: "model", parts }, ...(last && { finishReason }) }],
    usageMetadata: {
      promptTokenCount: allInput(usage),
      ...(usage.cacheRead > 0 && { cachedContentTokenCount: usage.cacheRead }),
      ...(last && { candidatesTokenCount: output }),
      totalTokenCount: allInput(usage) + output,
    },
    modelVersion: model,
    responseId: id,
  };
}

function callParts({ call }: Answer): object[] {
  return call ? [{ functionCall: { name: call.name, args: call.input } }] : [];
}

export const gemini: Protocol<Body> = {
  provider: "gemini",
  route: ROUTE,
  key: (headers, url) => headers["x-goog-api-key"] ?? url.searchParams.get("key"),

  read({ contents, systemInstruction, generationConfig, tools = [] }, url) {
    const [, model = "", method] = ROUTE.exec(url.pathname) ?? [];
    const parts = contents.filter(({ role }) => role !== "model").flatMap((content) => content.parts);
    return {
      model,
      stream: method === "streamGenerateContent",
      outputLimit: generationConfig?.maxOutputTokens,
      prompt: [textOf(parts)],
      system: [textOf(systemInstruction?.parts)],
      toolResults: parts
        .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
        .map((response) => response.output ?? response.content ?? response)
        .map((result) => (typeof result === "string" ? result : JSON.stringify(result))),
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
    };
  },

  whole: (answer) => chunk(answer, [...(answer.text ? [{ text: answer.text }] : []), ...callParts(answer)], true),

  events: (answer) => [
    ...pieces(answer.text).map((text) => ({ data: chunk(answer, [{ text }], false) })),
    { data: chunk(answer, answer.call ? callParts(answer) : [{ text: "" }], true), settles: true },
  ],

  error: (code, message) => ({
    error: { code, message, status: STATUSES[code] ?? (code < 500 ? "INVALID_ARGUMENT" : "INTERNAL") },
  }),
};
