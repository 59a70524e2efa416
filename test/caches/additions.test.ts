import { expect, test } from "vitest";
import { byPass, outcomes, shell } from "../support/index.ts";
import { startProject } from "./project.ts";
import { npm, pnpm, publishLibrary } from "./projects/node.ts";
import { SETUP, startRegistry } from "./registry.ts";

test("a package that the agent adds with npm is kept for later passes' setups, but not for the gate", async () => {
  const registry = await startRegistry();
  const project = await npm(registry);
  publishLibrary(registry, "extra");
  const agent = byPass("npm install extra", `${project.bump} && node -p 'require("extra")' > done.txt`);
  await using yard = await startProject(registry, project, agent);

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ work: "landed: accepted accepted" });
  expect(yard.repo.show("done.txt")).toBe("extra");
  const steps = {
    base: ["greeting", SETUP],
    agent: ["extra"],
    firstPass: ["extra", SETUP],
    secondPass: [SETUP],
    gate: ["extra", SETUP],
  };
  expect(registry.takeLog()).toEqual(Object.values(steps).flat());
});

test("the agent can run `pnpm add` after setup, and no store is committed", async () => {
  const registry = await startRegistry();
  const project = await pnpm(registry);
  publishLibrary(registry, "extra");
  const agent = shell(`pnpm add extra && node -p 'require("extra")' > done.txt`);
  await using yard = await startProject(registry, project, agent);

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ work: "landed: accepted" });
  expect(yard.repo.show("done.txt")).toBe("extra");
  const changed = yard.repo.git("diff", "--name-only", "HEAD^", "HEAD").split("\n");
  expect(changed).toEqual(["done.txt", "package.json", "pnpm-lock.yaml"]);
  expect(registry.takeLog().filter((name) => project.packages.includes(name))).toEqual(project.packages);
});
