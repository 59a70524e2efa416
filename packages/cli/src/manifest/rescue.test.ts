// What is found out of a rescue or a search before any money is spent.
import { expect, onTestFinished, test, vi } from "vitest";
import { repository } from "../../test/repository.ts";
import { validate } from "../commands/validate.ts";
import { providerChecks } from "../doctor/reach.ts";
import { groupsOf } from "../try/groups.ts";
import { loadManifest } from "./load.ts";

const checks = [{ score: "node bench.js", better: "lower", keepImproving: true, samples: 5 }];
const manifestWith = (loop: object) => {
  const manifest = JSON.stringify({ loops: [{ name: "a", prompt: "p", checks, ...loop }] });
  return `${repository({ "loopyard.json": manifest, "bench.js": "", "RESCUE.md": "Help." })}/loopyard.json`;
};
const load = (loop: object) => loadManifest(manifestWith(loop), "/");

test("validate shows the rescues and the score, and warns of what would spoil them", async () => {
  const onStuck = ["replan", { agent: { kind: "command", run: "help" }, promptFile: "RESCUE.md" }];
  const file = manifestWith({ onStuck, limits: { passes: 7 } });
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await validate(file, {});
  await validate(file, { json: true });
  const [text, json] = write.mock.calls.map(([printed]) => String(printed));
  expect(text).toMatch(/if stuck +a new plan, by claude: \S+\n +command: help, with a prompt of its own\n/);
  expect(text).toContain("score of node bench.js (keepImproving; lower is better; the mean of 5 samples)");
  expect(text).toContain("runs bench.js, which the agent may edit");
  expect(text).toContain("Loop a would run out of passes before the last step of `onStuck`");
  expect(JSON.parse(json).loops[0].onStuck).toEqual(["replan", { agent: { kind: "command", model: null } }]);
  expect((await load({ onStuck, limits: { passes: 8 } })).warnings.join()).not.toContain("onStuck");
});

test("the default cap of passes may end before the last rescue too", async () => {
  const onStuck = [{ prompt: "Again." }, { prompt: "And again." }];
  const warnings = async (stuckAfter: number) => (await load({ onStuck, limits: { stuckAfter } })).warnings.join();
  expect(await warnings(15)).toContain("would run out of passes");
  expect(await warnings(14)).not.toContain("would run out of passes");
});

test.each([
  [/onStuck.*agent.*price/s, { agent: { model: "no-such-model" } }],
  [/onStuck.*promptFile.*MISSING\.md/s, { promptFile: "MISSING.md" }],
])("a rescue that could not work is refused: %s", async (message, rescue) => {
  await expect(load({ onStuck: [rescue] })).rejects.toThrow(message);
});

test("doctor asks for the key of a rescuer's provider", async () => {
  const { spec } = await load({ agent: { kind: "command", run: "true" }, onStuck: [{ agent: "codex" }] });
  const found = await Promise.all(providerChecks({ spec }, {}).map((check) => check.run()));
  expect(found).toEqual([{ note: expect.stringContaining("LOOPYARD_OPENAI_API_KEY") }]);
});

test("a trial does not say that a search has no work to do", async () => {
  expect(groupsOf((await load({})).spec)).toMatchObject([{ doneWhenGreen: false }]);
});
