import fc from "fast-check";
import { expect, test } from "vitest";
import { anthropic } from "../protocols/anthropic.ts";
import { gemini } from "../protocols/gemini.ts";
import { Meter } from "./meter.ts";

test("usage is found however the stream is cut, and nothing that the model writes passes for it", () => {
  const eols = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(fc.jsonValue(), eols, fc.integer({ min: 1, max: 40 }), (noise, eol, size) => {
    const forged = { usage: { output_tokens: 999 } };
    const lines = [
      `: ${JSON.stringify(forged)}`,
      'data: {"broken": "',
      "",
      `data: ${JSON.stringify({ noise, content: [{ input: forged }], text: `\\"}${JSON.stringify(forged)}` })}`,
      "",
      `data:{"noise":${JSON.stringify(noise)},"usage":`,
      'data: {"input_tokens":3,"output_tokens":5}}',
    ];
    const bytes = Buffer.from(lines.join(eol));
    const meter = new Meter(anthropic, true);
    for (let at = 0; at < bytes.length; at += size) meter.push(bytes.subarray(at, at + size));
    expect(meter.reading).toMatchObject({ final: true, usage: { input: 3, output: 5 } });
  });
  fc.assert(property, { seed: 1 });
});

test("a running count is not the last one, even if the connection closes in good order", () => {
  const meter = new Meter(gemini, true);
  meter.push(Buffer.from('data: {"usageMetadata":{"promptTokenCount":3,"candidatesTokenCount":1}}\n\n'));
  meter.end();
  expect(meter.reading).toMatchObject({ final: false, usage: { input: 3, output: 1 } });
});
