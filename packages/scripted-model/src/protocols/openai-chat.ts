import { openaiError } from "./openai-error.ts";
import { type Answer, allInput, bearer, type Content, type Protocol, pieces, textOf } from "./protocol.ts";

interface Body {
  model: string;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  max_tokens?: number;
  max_completion_tokens?: number;
  messages: { role: string; content?: Content }[];
  tools?: { function?: { name: string } }[];
}

function envelope({ id, model }: Answer, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model };
}

function toolCalls({ call }: Answer): object[] | undefined {
  if (!call) return undefined;
  return [
    { index: 0, id: call.id, type: "function", function: { name: call.name, arguments: JSON.stringify(call.input) } },
  ];
}

function finishReason({ call, truncated }: Answer): string {
  return truncated ? "length" : call ? "tool_calls" : "stop";
}

function usageOf({ usage }: Answer): object {
  return {
    prompt_tokens: allInput(usage),
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
    completion_tokens: usage.output,
    total_tokens: allInput(usage) + usage.output,
  };
}

export const openaiChat: Protocol<Body> = {
  provider: "openai",
  route: /\/chat\/completions$/,
  key: bearer,

  read({ model, stream = false, max_tokens, max_completion_tokens, messages, tools = [] }) {
    const from = (...roles: string[]): string[] =>
      messages.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
    return {
      model,
      stream,
      outputLimit: max_completion_tokens ?? max_tokens,
      prompt: from("user"),
      system: from("system", "developer"),
      toolResults: from("tool"),
      tools: tools.flatMap((tool) => tool.function?.name ?? []),
    };
  },

  whole(answer) {
    const message = { role: "assistant", content: answer.text || null, tool_calls: toolCalls(answer) };
    return {
      ...envelope(answer, "chat.completion"),
      choices: [{ index: 0, message, finish_reason: finishReason(answer) }],
      usage: usageOf(answer),
    };
  },

  events(answer, { stream_options }) {
    const head = envelope(answer, "chat.completion.chunk");
    const chunk = (delta: object, finish_reason: string | null = null): { data: object } => ({
      data: { ...head, choices: [{ index: 0, delta, finish_reason }] },
    });
    return [
      chunk({ role: "assistant", content: "" }),
      ...pieces(answer.text).map((content) => chunk({ content })),
      ...(answer.call ? [chunk({ tool_calls: toolCalls(answer) })] : []),
      { ...chunk({}, finishReason(answer)), settles: true },
      // Like the real API, a stream has usage only on request.
      ...(stream_options?.include_usage ? [{ data: { ...head, choices: [], usage: usageOf(answer) } }] : []),
      { data: "[DONE]" },
    ];
  },

  error: openaiError,
};
