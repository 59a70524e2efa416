import { expect, test } from "vitest";
import { newRun } from "../../../test/simulation/world.ts";
import { amendSpec } from "./amend-spec.ts";

const setup = { run: "make", inputs: [], network: [] };
const files = [{ at: ".env", blob: "a".repeat(64) }];

async function specWith(environment: object, loop: object = {}, run: object = {}) {
  const { spec } = (await newRun([{ nature: "honest", steps: 1 }], 1)).run;
  const [first] = spec.loops;
  const shared = { ...first.environment, setup, ...environment };
  const loops = [{ ...first, ...loop, environment: shared }];
  return { ...spec, ...run, loops, merge: { ...spec.merge, environment: shared } };
}

test("setup's timeout can be set and taken away in a run under way", async () => {
  const [without, limited] = [await specWith({}), await specWith({ setup: { ...setup, timeoutMs: 5000 } })];
  expect(amendSpec(without, limited)).toEqual({ spec: limited, notices: [] });
  expect(amendSpec(limited, without)).toEqual({ spec: without, notices: [] });
});

test("what is read from the user's disk follows the disk, with no word of an edited manifest", async () => {
  const now = await specWith({}, { ignoredEnvFiles: [".env"] }, { ignoreRules: "*.log\n" });
  expect(amendSpec(await specWith({}), now)).toEqual({ spec: now, notices: [] });
});

test("a newer release's default models are neither taken nor called an edit", async () => {
  const now = await specWith({}, {}, { defaultModels: { claude: "newer" } });
  expect(amendSpec(await specWith({}), now)).toEqual({ spec: undefined, notices: [] });
});

test("files need a new run, and the old run still knows what it lacks", async () => {
  const { spec, notices } = amendSpec(await specWith({}, { ignoredEnvFiles: [".env"] }), await specWith({ files }));
  expect(spec).toBeUndefined();
  expect(notices).toEqual([expect.stringMatching(/^Not applied.*files or env of loop-0.*run --new/)]);
});
