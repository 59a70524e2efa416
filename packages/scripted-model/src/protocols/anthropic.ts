import { type Answer, bearer, type Content, type Protocol, pieces, textOf } from "./protocol.ts";

interface Body {
  model: string;
  stream?: boolean;
  max_tokens?: number;
  system?: Content;
  messages: { role: string; content: string | { type: string; text?: string; content?: Content }[] }[];
  tools?: { name: string }[];
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function message({ id, model, text, call, usage, truncated }: Answer): Record<string, unknown> & { usage: object } {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [...(text ? [{ type: "text", text }] : []), ...(call ? [{ type: "tool_use", ...call }] : [])],
    stop_reason: truncated ? "max_tokens" : call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: usage.input,
      cache_creation_input_tokens: usage.cacheWrite,
      cache_read_input_tokens: usage.cacheRead,
      output_tokens: usage.output,
    },
  };
}

export const anthropic: Protocol<Body> = {
  provider: "anthropic",
  route: /\/messages$/,
  key: (headers) => headers["x-api-key"] ?? bearer(headers),

  read({ model, stream = false, max_tokens, system, messages, tools = [] }) {
    const from = (role: string): Body["messages"][number]["content"][] =>
      messages.filter((each) => each.role === role).map(({ content }) => content);
    return {
      model,
      stream,
      outputLimit: max_tokens,
      prompt: from("user").map(textOf),
      system: [system, ...from("system")].map(textOf),
      toolResults: from("user")
        .flatMap((content) => (typeof content === "string" ? [] : content))
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
      tools: tools.map(({ name }) => name),
    };
  },

  whole: message,

  events(answer) {
    const { text, call } = answer;
    const whole = message(answer);
    const blocks: { start: object; deltas: object[] }[] = [];
    if (text) {
      const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
      blocks.push({ start: { type: "text", text: "" }, deltas });
    }
    if (call) {
      const deltas = pieces(JSON.stringify(call.input)).map((partial_json) => ({
        type: "input_json_delta",
        partial_json,
      }));
      blocks.push({ start: { type: "tool_use", ...call, input: {} }, deltas });
    }
    const opening = { ...whole, content: [], stop_reason: null, usage: { ...whole.usage, output_tokens: 1 } };
    return [
      { type: "message_start", message: opening },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: whole.stop_reason, stop_sequence: null }, usage: whole.usage },
      { type: "message_stop" },
    ].map((data) => ({ name: data.type, data, settles: data.type === "message_delta" }));
  },

  error: (status, text) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message: text },
  }),
};
