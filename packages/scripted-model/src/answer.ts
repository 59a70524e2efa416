import { randomUUID } from "node:crypto";
import type { Answer, Conversation } from "./protocols/protocol.ts";
import type { Completion } from "./script.ts";

const CHARS_PER_TOKEN = 4;

/** Each CLI's shell tool, and the input that it takes. */
const SHELL_TOOLS: Record<string, (command: string) => Record<string, unknown>> = {
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: "Run a command" }),
  exec_command: (cmd) => ({ cmd }),
  run_shell_command: (command) => ({ command }),
  shell_command: (command) => ({ command }),
  shell: (command) => ({ command: ["sh", "-c", command] }),
  // Codex gives its newer models one tool, which takes a program that calls the others.
  exec: (cmd) => ({ program: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);` }),
};

export function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}

/** Fills in what a model would: ids, the tool call, usage, and a stop at the output limit. */
export function answerWith(reply: Completion, conversation: Conversation, requestText: string): Answer {
  const { model, tools, outputLimit = Number.POSITIVE_INFINITY } = conversation;
  const id = randomUUID().replaceAll("-", "");
  const text = reply.text ?? "";
  const call = reply.shell === undefined ? undefined : { id: `call_${id}`, ...shellCall(reply.shell, tools) };
  const wanted = Math.max(1, tokensIn(text + (call ? JSON.stringify(call.input) : "")));
  const truncated = wanted > outputLimit;
  return {
    id,
    model,
    text: truncated ? text.slice(0, outputLimit * CHARS_PER_TOKEN) : text,
    call: truncated ? undefined : call,
    truncated,
    usage: {
      input: tokensIn(requestText),
      output: Math.min(wanted, outputLimit),
      cacheRead: 0,
      cacheWrite: 0,
      ...reply.usage,
    },
  };
}

function shellCall(command: string, tools: string[]): { name: string; input: Record<string, unknown> } {
  const found = Object.entries(SHELL_TOOLS).find(([name]) => tools.includes(name));
  if (!found) throw new Error(`it ran a command, but the request offers no shell tool among [${tools.join(", ")}]`);
  return { name: found[0], input: found[1](command) };
}
