import { openaiError } from "./openai-error.ts";
import { type Answer, allInput, bearer, type Content, type Protocol, pieces, textOf } from "./protocol.ts";

interface Body {
  model: string;
  stream?: boolean;
  max_output_tokens?: number;
  instructions?: string;
  input: string | { type?: string; role?: string; content?: Content; output?: Content; tools?: Tool[] }[];
  tools?: Tool[];
}

/** A namespace has tools of its own. */
interface Tool {
  name?: string;
  tools?: Tool[];
}

type Fields = Record<string, unknown>;

/** An item of the output: whole, as it opens, and the events that fill it. */
function items({ id, text, call }: Answer): { item: Fields; empty: Fields; filling: Fields[] }[] {
  const all: ReturnType<typeof items> = [];
  if (text) {
    const part = { type: "output_text", text, annotations: [] };
    all.push({
      item: { id: `msg_${id}`, type: "message", role: "assistant", status: "completed", content: [part] },
      empty: { content: [] },
      filling: [
        { type: "response.content_part.added", part: { ...part, text: "" } },
        ...pieces(text).map((delta) => ({ type: "response.output_text.delta", delta })),
        { type: "response.output_text.done", text },
        { type: "response.content_part.done", part },
      ].map((event) => ({ ...event, content_index: 0 })),
    });
  }
  if (call && "program" in call.input) {
    const input = String(call.input.program);
    all.push({
      item: {
        id: `ctc_${id}`,
        type: "custom_tool_call",
        status: "completed",
        call_id: call.id,
        name: call.name,
        input,
      },
      empty: { input: "" },
      filling: [
        ...pieces(input).map((delta) => ({ type: "response.custom_tool_call_input.delta", delta })),
        { type: "response.custom_tool_call_input.done", input },
      ],
    });
  } else if (call) {
    const json = JSON.stringify(call.input);
    all.push({
      item: {
        id: `fc_${id}`,
        type: "function_call",
        status: "completed",
        call_id: call.id,
        name: call.name,
        arguments: json,
      },
      empty: { arguments: "" },
      filling: [
        ...pieces(json).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
        { type: "response.function_call_arguments.done", arguments: json },
      ],
    });
  }
  return all;
}

function namesOf(tools: Tool[]): string[] {
  return tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? [])));
}

function response(answer: Answer): Fields {
  const { id, model, usage, truncated } = answer;
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: truncated ? "incomplete" : "completed",
    incomplete_details: truncated ? { reason: "max_output_tokens" } : null,
    output: items(answer).map(({ item }) => item),
    usage: {
      input_tokens: allInput(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: allInput(usage) + usage.output,
    },
  };
}

export const openaiResponses: Protocol<Body> = {
  provider: "openai",
  route: /\/responses$/,
  key: bearer,

  read({ model, stream = false, max_output_tokens, instructions = "", input, tools = [] }) {
    const all: Exclude<Body["input"], string> = typeof input === "string" ? [{ role: "user", content: input }] : input;
    const from = (...roles: unknown[]): string[] =>
      all.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
    return {
      model,
      stream,
      outputLimit: max_output_tokens,
      prompt: from("user"),
      system: [instructions, ...from("system", "developer")],
      toolResults: all.filter(({ type }) => type?.endsWith("_call_output")).map(({ output }) => textOf(output)),
      tools: namesOf([...tools, ...all.flatMap((item) => item.tools ?? [])]),
    };
  },

  whole: response,

  events(answer) {
    const whole = response(answer);
    const opening = { ...whole, status: "in_progress", incomplete_details: null, output: [], usage: null };
    const events: Fields[] = [
      { type: "response.created", response: opening },
      ...items(answer).flatMap(({ item, empty, filling }, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, ...empty, status: "in_progress" } },
        ...filling.map((event) => ({ ...event, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: `response.${whole.status}`, response: whole },
    ];
    return events.map((event, index) => ({
      name: String(event.type),
      data: { ...event, sequence_number: index },
      settles: index === events.length - 1,
    }));
  },

  error: openaiError,
};
