import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { type Files, startYard } from "../support/index.ts";
import type { Registry } from "./registry.ts";

/** A small project that depends on the package `greeting`. */
export interface Project {
  files: Files;
  /** What its setup downloads when it has no cache. */
  packages: string[];
  /** The user's own variables, from which `init` learns the registry. */
  userEnv?: Record<string, string>;
  /** In place of what `init` writes. */
  image?: string;
  setup?: { run: string; inputs: string[] };
  /** Added to what `init` writes. */
  env?: Record<string, string>;
  /** A command that passes only if `greeting` is installed. */
  check: string;
  /** A command that changes a file which setup reads, and no dependency. */
  bump: string;
}

/** Commits the project with the manifest that `init` writes, and one loop, `work`, which has to make `done.txt`. */
export async function startProject(registry: Registry, project: Project, agent: object) {
  const yard = await startYard({ files: project.files });
  expect(await yard.start(["init"], { env: project.userEnv }).ended).toMatchObject({ code: 0 });
  const { defaults } = parse(readFileSync(join(yard.repo.dir, "loopyard.yaml"), "utf8"));
  const setup = project.setup ?? defaults.setup;
  const loop = {
    name: "work",
    prompt: "Work.",
    agent,
    image: project.image,
    setup: { ...setup, run: `${setup.run} && ${registry.markSetup}` },
    network: [registry.host],
    env: { ...defaults.env, ...project.env },
    checks: [project.check, "test -f done.txt"],
    limits: { passes: 4 },
  };
  yard.repo.write({ "loopyard.yaml": JSON.stringify({ loops: [loop] }) });
  yard.repo.git("add", ".");
  yard.repo.commit({}, "Add Loopyard");
  return yard;
}
