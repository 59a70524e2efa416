import { expect, test } from "vitest";
import { outcomes, shell } from "../support/index.ts";
import { startProject } from "./project.ts";
import { cargo } from "./projects/cargo.ts";
import { go } from "./projects/go.ts";
import { npm, pnpm, yarnBerry, yarnClassic } from "./projects/node.ts";
import { pip, uv } from "./projects/python.ts";
import { SETUP, startRegistry } from "./registry.ts";

const TOOLS = { npm, pnpm, "Yarn 1": yarnClassic, "Yarn Berry": yarnBerry, pip, uv, Go: go, Cargo: cargo };

test.for(Object.entries(TOOLS))("%s downloads each package once, until the caches are emptied", async ([, make]) => {
  const registry = await startRegistry();
  const project = await make(registry);
  await using yard = await startProject(registry, project, shell(`${project.bump} && touch done.txt`));
  const run = async () => ({ ...outcomes((await yard.run()).run), log: registry.takeLog() });
  const files = yard.repo.files();

  // Setup runs for the base, for the pass and at the gate.
  expect(await run()).toEqual({ work: "landed: accepted", log: [...project.packages, SETUP, SETUP, SETUP] });
  expect(yard.repo.files()).toEqual([...files, "done.txt"].sort());

  expect(await yard.cli("clean")).toMatchObject({ code: 0 });
  expect(await run()).toEqual({ work: "already-green:", log: [SETUP] });

  expect(await yard.cli("clean", "--caches")).toMatchObject({ code: 0 });
  expect(await run()).toEqual({ work: "already-green:", log: [...project.packages, SETUP] });
});
