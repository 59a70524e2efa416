import type { ScriptedRequest } from "@loopyard/scripted-model";
import { shell } from "../support/index.ts";

/** Input is free, so a reply of 1,000 tokens costs ten cents, which is also what its request reserves. */
export const PRICES = { dime: { input: 0, output: 100 }, free: { input: 0, output: 0 } };
export const DIME = { text: "Go on.", usage: { input: 100, output: 1000 } };

/** `ask.cjs [MODEL]` sends one request and prints the reply. It fails if the request does. */
export const ASK = {
  "ask.cjs": `const { LOOPYARD_LOOP, LOOPYARD_PASS, ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
const messages = [{ role: "user", content: LOOPYARD_LOOP + " " + LOOPYARD_PASS }];
const body = JSON.stringify({ model: process.argv[2] ?? "dime", max_tokens: 1000, stream: true, messages });
const options = { method: "POST", headers: { "x-api-key": ANTHROPIC_API_KEY } };
require("node:http")
  .request(ANTHROPIC_BASE_URL + "/v1/messages", options, (reply) => {
    process.exitCode = reply.statusCode === 200 ? 0 : 1;
    reply.pipe(process.stdout);
  })
  .end(body);
`,
};

export const ask = "node ask.cjs";
export const finish = "touch $LOOPYARD_LOOP.done";
export const work = "echo $LOOPYARD_PASS >> $LOOPYARD_LOOP.work";

/** A loop whose agent is a shell script, and which is green once that has run `finish`. */
export function loop(name: string, run: string, more = {}) {
  return { name, prompt: "Go.", agent: shell(run), checks: [`test -f ${name}.done`], ...more };
}

export const askerOf = ({ prompt }: ScriptedRequest) => prompt.split(" ")[0];
