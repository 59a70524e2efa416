// Finds the content of LFS files: on this machine if it is there, and else through the user's git-lfs.

import { InputError, oneLine } from "@loopyard/core";
import { LFS_REFS } from "../../repo/lfs.ts";
import { listRefs } from "../../repo/refs.ts";
import { shellLine } from "../../run/arguments.ts";
import { GitFailure } from "../../run/errors.ts";
import { runForLine } from "../../run/run.ts";
import { fromRaw } from "../../worktree/files.ts";
import { BASE, type Intake, type Level } from "../intake.ts";
import { defaultRemote } from "../origin.ts";
import { addRefs, copyIn } from "../transfer.ts";
import { openLfsClient } from "./client.ts";
import type { LfsFile } from "./pointers.ts";
import { fileIn, isIntact, storeOf } from "./store.ts";

export async function takeInLfs(intake: Intake, level: Level, files: LfsFile[]): Promise<void> {
  const { repo, held, top } = intake;
  const { origin, commit } = level;
  const distinct = [...new Map(files.map((file) => [file.sha256, file])).values()];
  const missing = (): LfsFile[] => distinct.filter(({ sha256 }) => !held.has(LFS_REFS + sha256));

  if (top.local && missing().length > 0) {
    const pushed = await listRefs(top.local.place, LFS_REFS);
    const wanted = new Set(missing().map(({ sha256 }) => LFS_REFS + sha256));
    const found = [...pushed].filter(([ref]) => wanted.has(ref));
    if (found.length > 0) await copyIn(repo, top.local.place, [...new Map(found).values()]);
    await hold(intake, found);
  }
  if (origin.local && missing().length > 0) await takeFromStore(intake, await storeOf(origin.local), missing());
  if (missing().length === 0) return;

  const remote = await defaultRemote(origin);
  let why = "The repository has no remote to fetch it from.";
  if (remote) {
    const configuredBy = (level.prefix === "" && (await repo.resolve(BASE))) || commit;
    const transfer = { remote, pointers: missing(), configuredBy, local: origin.local };
    await using client = await openLfsClient(repo, transfer);
    why = await client.fetch().then(() => "What git-lfs fetched does not match its sha256.", explain);
    await takeFromStore(intake, client.store, missing());
  }
  if (missing().length > 0) throw refusal(level, missing(), why, remote?.name);
}

async function takeFromStore(intake: Intake, store: string, files: LfsFile[]): Promise<void> {
  const intact: LfsFile[] = [];
  for (const file of files) if (await isIntact(store, file)) intact.push(file);
  if (intact.length === 0) return;
  const input = intact.map((file) => `${fileIn(store, file)}\n`).join("");
  const written = await runForLine(intake.repo.place, ["hash-object", "-w", "--no-filters", "--stdin-paths"], {
    input,
  });
  const blobs = written.split("\n");
  await hold(
    intake,
    intact.map(({ sha256 }, at) => [LFS_REFS + sha256, blobs[at] ?? ""]),
  );
}

async function hold({ repo, held }: Intake, refs: [string, string][]): Promise<void> {
  await addRefs(repo, refs);
  for (const [ref, blob] of refs) held.set(ref, blob);
}

function explain(error: unknown): string {
  if (!(error instanceof GitFailure) || error.kind === "disk-full") throw error;
  if (error.reason.includes("'lfs' is not a git command")) return "Install git-lfs, which is needed to fetch it.";
  return `git-lfs could not fetch it: ${oneLine(error.reason)}`;
}

function refusal({ origin, commit, prefix }: Level, files: LfsFile[], why: string, remote = "REMOTE"): InputError {
  const paths = files.slice(0, 3).map(({ path }) => oneLine(prefix + fromRaw(path)));
  const named = paths.join(", ") + (files.length > 3 ? ` and ${files.length - 3} more` : "");
  const fetch = origin.local && shellLine(["git", "-C", origin.local.place.cwd, "lfs", "fetch", remote, commit]);
  const push = "`git lfs push --all origin` in a checkout that has the content";
  return new InputError(
    `The LFS content of ${named} is missing or damaged. ${why}\nRun ${fetch ? `\`${fetch}\`, or first ${push}` : push}.`,
  );
}
