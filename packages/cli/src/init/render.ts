import { filesLine } from "@loopyard/core";
import type { Recipe } from "./project.ts";
import type { Workflow } from "./workflow.ts";

const quote = (text: string): string => (/^[A-Za-z][\w./ =-]*$/.test(text) ? text : JSON.stringify(text));
const list = (items: string[]): string => `[${items.map(quote).join(", ")}]`;

function environmentLines({ image, setup, network, env }: Recipe): (string | false | undefined)[] {
  return [
    image && `  image: ${image}`,
    "  setup: # runs on the tree being judged, and again when a file that it read changes",
    `    run: ${quote(setup.run)}`,
    `    inputs: ${list(setup.inputs)} # setup is skipped while none of these exists`,
    `  network: ${list(network)} # all that setup and the agent can reach; checks reach nothing`,
    Object.keys(env).length > 0 && "  env:",
    ...Object.entries(env).map(([name, value]) => `    ${name}: ${quote(value)}`),
  ];
}

export function renderManifest(
  schemaUrl: string,
  recipe: Recipe | undefined,
  workflow: Workflow,
  protect: string[],
  envFiles: string[],
): string {
  const { promptFile, plan, plannerPromptFile } = workflow;
  const check = recipe?.check ?? { run: "make test" };
  const lines = [
    `# yaml-language-server: $schema=${schemaUrl}`,
    "version: 1",
    "defaults:",
    "  agent: { kind: claude } # or codex, gemini, opencode",
    ...(recipe ? environmentLines(recipe) : []),
    // They may hold real secrets, so only the user can turn this on.
    envFiles.length > 0 && `  # ${filesLine(envFiles)} # untracked files that the tests need; the agent can read them`,
    "  limits: { budgetUsd: 25 } # a hard cap for each loop",
    "loops:",
    "  - name: build",
    `    promptFile: ${quote(promptFile)}`,
    plan
      ? `    plan: ${quote(plan)} # each pass gets one task`
      : "    minPasses: 1 # work even if the checks are green already",
    plannerPromptFile &&
      `    planner: { when: start, promptFile: ${quote(plannerPromptFile)} } # turns the specs into tasks`,
    protect.length > 0
      ? "    protect: # these tests cannot be changed or deleted"
      : "    # protect: [test] # by default, the test files that exist when a run starts",
    ...protect.map((path) => `      - { path: ${quote(path)}, allowNew: true }`),
    "    checks: # these decide when the loop is done",
    `      - run: ${quote(check.run)}`,
    check.report && `        report: ${check.report} # shows that every known test really ran`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
