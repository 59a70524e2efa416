import { InputError } from "@loopyard/core";
import { parseDraft, parsePlan } from "@loopyard/plans";
import type { Project } from "./project.ts";
import { BUILD_PROMPT, PLAN_PROMPT } from "./prompts.ts";

export interface Workflow {
  promptFile: string;
  plan?: string;
  plannerPromptFile?: string;
  newFiles: Record<string, string>;
  notes: string[];
}

const FOLDERS = ["", ".ralph/", "ralph/", "scripts/ralph/"];
const PLANS = [
  "prd.json",
  "feature_list.json",
  "fix_plan.md",
  "@fix_plan.md",
  "IMPLEMENTATION_PLAN.md",
  "tasks.yaml",
  "tasks.yml",
  "tasks.json",
  "PRD.md",
];

/** The prompts and plan that a bash loop left in the repository, and the prompts to write if there are none. */
export function findWorkflow(project: Project): Workflow {
  const find = (...names: string[]): string[] =>
    FOLDERS.flatMap((folder) => names.map((name) => folder + name)).filter((path) => project.has(path));
  const notes: string[] = [];
  const plan = find(...PLANS).find((file) => {
    try {
      return parsePlan(file, project.read(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes.push(`Not used as the plan: ${error.message}`);
      return false;
    }
  });

  const [ownBuild] = find("PROMPT_build.md", "PROMPT.md", "prompt.md");
  const [ownPlanner] = find("PROMPT_plan.md");
  const newFiles: Workflow["newFiles"] = {};
  if (!ownBuild) newFiles["PROMPT_build.md"] = BUILD_PROMPT;
  if (!ownBuild && !ownPlanner) newFiles["PROMPT_plan.md"] = PLAN_PROMPT;
  const plannerPromptFile = ownPlanner ?? (ownBuild ? undefined : "PROMPT_plan.md");
  // The user's own planner writes to the file that its prompt names.
  const named = ownPlanner && PLANS.find((file) => project.read(ownPlanner).includes(file) && isDraft(project, file));
  const newPlan =
    named || ["IMPLEMENTATION_PLAN.md", "fix_plan.md", "loopyard_plan.md"].find((file) => !project.has(file));
  return {
    promptFile: ownBuild ?? "PROMPT_build.md",
    plan: plan ?? (plannerPromptFile && newPlan),
    plannerPromptFile,
    newFiles,
    notes: named && !plan ? notes.filter((note) => !note.includes(named)) : notes,
  };
}

function isDraft(project: Project, file: string): boolean {
  try {
    return parseDraft(file, project.read(file)).length === 0;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
}
