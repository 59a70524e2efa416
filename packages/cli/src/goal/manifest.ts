// A goal is a manifest like any other, only kept in the home. So all that works for a run works for a goal.
import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, oneLine, shellWord } from "@loopyard/core";
import writeFileAtomic from "write-file-atomic";
import { stringify } from "yaml";
import { goalsFolder, openHome, readIfThere } from "../home/home.ts";
import { inFolder } from "../init/shell.ts";
import type { Survey } from "../init/survey.ts";

const HEADER = /^\ufeff?# Written by `loopyard goal`.* \((\w+)\)\r?\n/;

export interface Goal {
  text: string;
  /** Commands that must pass besides the project's own checks. */
  check?: string[];
  agent?: string;
  model?: string;
  budgetUsd?: number;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

function goalManifest({ root, folder, environment, checks }: Survey, goal: Goal): string {
  const { text, agent = "claude", model, budgetUsd } = goal;
  const found = environment.image;
  const image = typeof found === "object" ? { build: join(root, folder, found.build) } : found;
  // A check runs at the repository's root, and the user has typed theirs in the package's folder.
  const given = (goal.check ?? []).map((run) => inFolder(folder, run));
  const added = [...new Set(given)].filter((run) => !checks.some((check) => check.run === run));
  const loop = {
    name: "goal",
    prompt: text,
    agent: { kind: agent, model },
    ...environment,
    image,
    limits: budgetUsd && { budgetUsd },
    // Review checks do not run on the base, so the loop gets a pass even where every other check is green.
    checks: [...checks, ...added, { review: text }],
  };
  return stringify({ version: 1, repo: root, loops: [loop] }, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** The same words in the same folder are the same goal, and so have the same file and the same run. */
export async function keepManifest(survey: Survey, goal: Goal): Promise<{ file: string; edited: boolean }> {
  const words =
    oneLine(goal.text, 30)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const name = [...words, digest(JSON.stringify([survey.root, survey.folder, goal.text]))].join("-");
  const file = join(goalsFolder(await openHome()), `${name}.yaml`);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const body = goalManifest(survey, goal);
  const kept = await readIfThere(file);
  const written = kept && HEADER.exec(kept)?.[1];
  if (kept === undefined || written === digest(kept.replace(HEADER, ""))) {
    await writeFileAtomic(file, `# Written by \`loopyard goal\`, which keeps your edits. (${digest(body)})\n${body}`);
    return { file, edited: false };
  }
  if (written === digest(body)) return { file, edited: true };
  throw new InputError(
    `You have edited this goal's manifest, and this command would now write a different manifest. Nothing was changed.\n` +
      `To go on under your edits:\n  loopyard run --continue ${shellWord(file)}\n` +
      `To drop your edits, delete that file and give this command again.`,
  );
}
