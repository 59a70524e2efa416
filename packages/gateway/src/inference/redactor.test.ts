import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor } from "./redactor.ts";

const KEY = "sk-sk-canary";

test("the key is removed wherever the chunks are cut, and no other byte changes", () => {
  const texts = fc.array(fc.constantFrom(KEY, "sk-", "s", "é", "canar")).map((parts) => parts.join(""));
  const property = fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, size) => {
    const bytes = Buffer.from(text);
    const redactor = new Redactor(KEY);
    const out = [];
    for (let at = 0; at < bytes.length; at += size) out.push(redactor.push(bytes.subarray(at, at + size)));
    expect(Buffer.concat([...out, redactor.end()]).toString()).toBe(text.replaceAll(KEY, "[redacted]"));
  });
  fc.assert(property, { seed: 1 });
});

test("only what could start the key is held back", () => {
  expect(new Redactor(KEY).push(Buffer.from("data: ask\n\n")).toString()).toBe("data: ask\n\n");
  expect(new Redactor(KEY).push(Buffer.from("data: ask")).toString()).toBe("data: a");
});
