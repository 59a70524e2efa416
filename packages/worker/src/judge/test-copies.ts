// Where the negative control finds a check's tests, and how it runs the check on an altered copy of them.
import { readdir, readFile, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { type Attachment, type BoundCheck, type CommandCheck, isRegular, type Observation } from "@loopyard/core";
import { type Copy, isTestSource, type TestFiles } from "@loopyard/runners";
import type { Job } from "../job.ts";
import { editedAttachment } from "../run-cache/edited-attachment.ts";
import type { Judges } from "./judges.ts";
import { observe } from "./observe.ts";
import { FILE_BYTES, FILES, readTexts } from "./sources.ts";

export type Reported = BoundCheck<CommandCheck>;

export interface TestCopies {
  files: TestFiles;
  run(copy: Copy, commit: string): Promise<Observation | undefined>;
}

export function testCopiesOf(job: Job, judges: Judges, bound: Reported, commit: string): Promise<TestCopies> {
  const { hidden } = bound.check;
  return hidden ? hiddenTests(job, judges, bound, hidden) : committedTests(job, judges, bound, commit);
}

async function committedTests(job: Job, judges: Judges, bound: Reported, commit: string): Promise<TestCopies> {
  const { runCache } = job;
  const paths = (await runCache.filesAt(commit))
    .filter((entry) => isRegular(entry) && isTestSource(entry.path))
    .map(({ path }) => path);
  return {
    files: { paths, read: (wanted) => readTexts(runCache, commit, wanted) },
    async run(copy, on) {
      const edits = [...copy].map(([path, content]) => ({ path, content }));
      const twin = await runCache.commit(await runCache.repo.editTree(on, edits), [on], "Update the tests");
      return (await observe(job, judges, twin, [bound], false)).get(bound.id);
    },
  };
}

async function hiddenTests(job: Job, judges: Judges, bound: Reported, hidden: Attachment): Promise<TestCopies> {
  const { runCache } = job;
  const { source } = await runCache.mountOf(hidden, hidden.at);
  const inFolder = (path: string): string => posix.relative(hidden.at, path);
  const list = async (folder: string): Promise<string[]> => {
    const entries = await readdir(join(source, inFolder(folder)), { withFileTypes: true });
    const below = entries
      .filter((entry) => entry.isDirectory() && entry.name !== "node_modules")
      .map(({ name }) => list(posix.join(folder, name)));
    return [
      ...entries.filter((entry) => entry.isFile()).map(({ name }) => posix.join(folder, name)),
      ...(await Promise.all(below)).flat(),
    ];
  };
  const read = async (paths: string[]): Promise<Map<string, string>> => {
    const texts = new Map<string, string>();
    for (const path of paths.slice(0, FILES)) {
      const file = join(source, inFolder(path));
      if ((await stat(file)).size <= FILE_BYTES) texts.set(path, await readFile(file, "utf8"));
    }
    return texts;
  };
  return {
    files: { paths: await list(hidden.at), read },
    async run(copy, commit) {
      await using edited = await editedAttachment(
        runCache,
        hidden,
        [...copy].map(([path, text]) => [inFolder(path), text]),
      );
      const check = { ...bound.check, hidden: edited.attachment };
      return (await observe(job, judges, commit, [{ ...bound, check }], false)).get(bound.id);
    },
  };
}
