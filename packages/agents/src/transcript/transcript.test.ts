import { expect, test } from "vitest";
import { Transcript } from "./transcript.ts";

const jsonLines = (...lines) => Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

function byteByByte(kind, bytes) {
  const transcript = new Transcript({ kind, args: [] });
  const log = [...bytes].map((byte) => transcript.push(Buffer.of(byte), "stdout")).join("") + transcript.end();
  return { transcript, log };
}

test("a command's output survives split characters and bytes that are not UTF-8", () => {
  const { transcript, log } = byteByByte(
    "command",
    Buffer.concat([Buffer.from("né 🚂 "), Buffer.of(0xff, 0x07, 0x21)]),
  );
  expect(log).toBe("né 🚂 \ufffd!");
  expect(transcript.finalMessage).toBe(log);
});

test("a long tool result keeps its first and last lines", () => {
  const content = Array.from({ length: 100 }, (_, index) => `line ${index}`).join("\n");
  const { log } = byteByByte(
    "claude",
    jsonLines(
      { type: "assistant", message: { content: [{ type: "tool_use", name: "Bash", input: { command: "make" } }] } },
      { type: "user", message: { content: [{ type: "tool_result", content }] } },
    ),
  );
  expect(log).toMatch(/^> Bash: make\n {2}\| line 0\n.*line 5\n {2}\| … 88 lines …\n {2}\| line 94\n.*line 99\n$/s);
});

test("a failed run of Claude Code is a failure, though it calls itself a success", () => {
  const result = { type: "result", subtype: "success", is_error: true, result: "API Error: 402" };
  const { transcript } = byteByByte("claude", jsonLines(result));
  expect(transcript).toMatchObject({ finished: true, failure: "API Error: 402", finalMessage: "" });
});

test("the pieces of Gemini's last message are joined, without the message before it", () => {
  const say = (content) => ({ type: "message", role: "assistant", content });
  const tool = { type: "tool_use", tool_name: "glob", parameters: { pattern: "*" } };
  const { transcript, log } = byteByByte("gemini", jsonLines(say("Looking."), tool, say("All "), say("done.")));
  expect(log).toBe('Looking.\n> glob: {"pattern":"*"}\nAll done.\n');
  expect(transcript.finalMessage).toBe("All done.");
});

test("a line too long for a string is cut, and the next event is still read", () => {
  const transcript = new Transcript({ kind: "codex", args: [] });
  const megabyte = Buffer.alloc(2 ** 20, "x");
  for (let count = 0; count < 1024; count++) transcript.push(megabyte, "stdout");
  const log = transcript.push(Buffer.from('\n{"type":"turn.completed"}\n'), "stdout");
  expect(log).toBe(`${"x".repeat(1997)}…\n`);
  expect(transcript.finished).toBe(true);
});

test("the end of standard error is kept, as the reason of a program that gives no other", () => {
  const transcript = new Transcript({ kind: "command", run: "aider", args: [] });
  for (const text of ["noise\n".repeat(1000), "sh: 1: aider:", " not found\n"]) {
    transcript.push(Buffer.from(text), "stderr");
  }
  expect(transcript.stderrTail).toMatch(/^.{0,280}sh: 1: aider: not found$/);
});
