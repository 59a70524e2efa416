import { expect, test } from "vitest";
import { specOf } from "../../test/specs.ts";

test("a race is a loop for each entry, which lays its agent, prompt and env over the loop's", async () => {
  const race = [{ agent: { model: "big" } }, { agent: "codex", prompt: "Think first.", env: { B: "own" } }, "gemini"];
  const agent = { kind: "claude", model: "small", args: ["--verbose"] };
  const { loops } = await specOf({ loops: [{ name: "fix", race, pick: "Best", agent, env: { A: "a", B: "b" } }] });
  expect(loops).toMatchObject([
    { name: "fix-1", race: "fix", pick: "best", prompt: "Work.", agent: { ...agent, model: "big" } },
    {
      name: "fix-2",
      prompt: "Think first.",
      agent: { kind: "codex", args: [] },
      environment: { env: { A: "a", B: "own" } },
    },
    { name: "fix-3", prompt: "Work.", agent: { kind: "gemini" }, environment: { env: { A: "a", B: "b" } } },
  ]);
  expect(loops[1].agent.model).toBeUndefined();
});

test("a reviewer that a check names is the same for all entries, and any other is the entry's own agent", async () => {
  const race = [{ agent: { model: "big", args: ["--own"] } }, "codex"];
  const checks = [
    { review: "Tidy.", agent: "claude" },
    { review: "Safe.", agent: { model: "picky" } },
    { review: "Neat." },
  ];
  const { loops } = await specOf({ loops: [{ name: "fix", race, agent: { model: "small" }, checks }] });
  for (const { checks, agent } of loops)
    expect(checks.map((check) => check.agent)).toEqual([
      { kind: "claude", model: "small", args: [] },
      { kind: "claude", model: "picky", args: [] },
      agent,
    ]);
});

test("each combination of a matrix is a race of its own, and `after` names a race", async () => {
  const { loops } = await specOf({
    loops: [
      { name: "port-$(matrix.to)", matrix: { to: ["go", "py"] }, race: 2 },
      { name: "docs", after: ["port-py"] },
      { name: "release", after: ["port-$(matrix.to)"] },
    ],
  });
  expect(loops.map(({ name, race, pick, after }) => [name, race, pick, after.join(" ")])).toEqual([
    ["port-go-1", "port-go", "first", ""],
    ["port-go-2", "port-go", "first", ""],
    ["port-py-1", "port-py", "first", ""],
    ["port-py-2", "port-py", "first", ""],
    ["docs", undefined, undefined, "port-py-1 port-py-2"],
    ["release", undefined, undefined, "port-go-1 port-go-2 port-py-1 port-py-2"],
  ]);
});

test("the loop needs no prompt if every entry has one", async () => {
  const withRace = async (race) => specOf({ defaults: { prompt: undefined }, loops: [{ name: "a", race }] });
  expect((await withRace([{ prompt: "One." }, { prompt: "Two." }])).loops.map(({ prompt }) => prompt)).toEqual([
    "One.",
    "Two.",
  ]);
  await expect(withRace([{ prompt: "One." }, {}])).rejects.toThrow("loops[0]: has no prompt");
});

const RANGE = "loops[0].race: must be a list of 2 to 20 entries, or their number";

test.each([
  [{ race: 1 }, RANGE],
  [{ race: 1e12 }, RANGE],
  [{ race: 2.5 }, RANGE],
  [{ race: ["claude"] }, RANGE],
  [{ pick: "best" }, "loops[0].pick: needs a `race`"],
  [{ race: 2, pick: "fastest" }, 'loops[0].pick: unknown value "fastest"'],
  [{ race: [{}, { checks: ["true"] }] }, "loops[0].race[1].checks: unknown key"],
  [{ race: [{}, { agent: "command" }] }, "loops[0].race[1].agent: a command agent needs `run`"],
  [{ race: [{}, { prompt: "A.", promptFile: "A.md" }] }, "loops[0].race[1].promptFile: give `prompt` or `promptFile`"],
  [{ race: 2, plan: { file: "PLAN.md", split: true } }, "loops[0].race: cannot go with `plan.split`"],
  [{ race: 2, name: "a".repeat(119) }, "is too long, since each entry's number is added to it"],
  [{ race: 20, name: "a$(matrix.n)", matrix: { n: [..."abcdefghijklmnopqrstuvwxyz"] } }, "makes 520 loops"],
  [{ race: 2 }, 'loops[1].name: duplicate name "A-2"; the race a has an entry of that name', { name: "A-2" }],
  [{ race: 2 }, 'loops[1].after[0]: unknown loop "a-1". Did you mean "a"?', { name: "later", after: ["a-1"] }],
])("a race is refused: %j", async (loop, problem, other) => {
  await expect(async () => specOf({ loops: [{ name: "a", ...loop }, ...(other ? [other] : [])] })).rejects.toThrow(
    problem,
  );
});
