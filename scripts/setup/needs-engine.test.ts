import { expect, test } from "vitest";
import { needsEngine } from "./needs-engine.mjs";

const SERVER = { LOOPYARD_SERVER: "https://loopyard.example.com" };

test.each([
  ["run", {}, true],
  ["run", SERVER, false],
  ["run --help", {}, false],
  ["worker", SERVER, true],
  ["init", {}, false],
  ["validate", {}, false],
  ["validate --try", {}, true],
  ["validate --try", SERVER, true],
])("`%s` with %o needs an engine: %s", (line, env, needed) => {
  expect(needsEngine(line.split(" "), env)).toBe(needed);
});
