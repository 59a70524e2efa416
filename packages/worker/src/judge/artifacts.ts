// Taking a check's artifacts out of its judge, and handing them to the controller. None of it bears on the verdict.
import { createHash } from "node:crypto";
import {
  type ArtifactIndex,
  type ArtifactSummary,
  formatBytes,
  ignoreBadInput,
  imageTypeOf,
  isArtifactPath,
  LIMITS,
  messageOf,
  oneLine,
} from "@loopyard/core";
import type { Judge, Output } from "@loopyard/sandbox";
import type { Job } from "../job.ts";

/** Of the files that match, only this many are looked at. */
const FILES_LISTED = 2_000;
const LEFT_OUT_NAMED = 20;

const NOT_WRITTEN: Record<Exclude<Output["state"], "written">, string> = {
  old: "it was there before the check ran, and the check did not write it",
  "not-regular": "it is a link or a special file",
  unreadable: "it could not be read",
};

const hashOf = (content: Buffer): string => createHash("sha256").update(content).digest("hex");

/** Call this before the check runs. Call the returned function after the check, to collect the artifacts. */
export async function watchArtifacts(job: Job, judge: Judge, globs: string[]): Promise<() => Promise<ArtifactSummary>> {
  // What ran in the judge may have wrecked it or its files. Any other failure is the machine's.
  const list = await judge.watchOutputs(globs).catch(ignoreBadInput);
  return async () => {
    const outputs = await list?.(FILES_LISTED).catch(ignoreBadInput);
    const index: ArtifactIndex = { files: [], leftOut: [], moreLeftOut: outputs?.more ?? 0 };
    if (!outputs) index.problem = "The judge ended before its files could be collected.";
    let room: number = LIMITS.artifactBytes;
    let isStoreDown = false;

    /** Returns why the file is left out, if it is. */
    async function keep({ path }: Output): Promise<string | undefined> {
      const content = await judge.readOutput(path, room).catch(ignoreBadInput);
      if (!content || content.length > room) return NOT_WRITTEN.unreadable;
      isStoreDown ||= !(await upload(job, content));
      if (isStoreDown) return "the controller could not store it";
      const kind = imageTypeOf(content) ? "image" : "file";
      index.files.push({ path, bytes: content.length, sha256: hashOf(content), kind });
      room -= content.length;
      return undefined;
    }

    for (const output of outputs?.files ?? []) {
      job.signal.throwIfAborted();
      const why = reasonToLeaveOut(output, index.files.length, room) ?? (await keep(output));
      if (why && index.leftOut.length < LEFT_OUT_NAMED) index.leftOut.push({ path: oneLine(output.path), why });
      else if (why) index.moreLeftOut += 1;
    }
    const stored = Buffer.from(JSON.stringify(index));
    await upload(job, stored);
    return {
      index: hashOf(stored),
      files: index.files.length,
      bytes: LIMITS.artifactBytes - room,
      leftOut: index.leftOut.length + index.moreLeftOut,
    };
  };
}

function reasonToLeaveOut({ path, bytes, state }: Output, kept: number, room: number): string | undefined {
  if (!isArtifactPath(path)) return "its name is not safe to show or save under";
  if (state !== "written") return NOT_WRITTEN[state];
  if (kept >= LIMITS.artifactFiles) return `a check may keep at most ${LIMITS.artifactFiles} files`;
  if (bytes <= room) return undefined;
  return `at ${formatBytes(bytes)}, it does not fit in the ${formatBytes(LIMITS.artifactBytes)} that a check may keep`;
}

/** Says whether the upload worked. It never throws, since a lost screenshot must not cost a paid-for pass. */
async function upload({ uploadArtifact, log }: Job, content: Buffer): Promise<boolean> {
  try {
    await uploadArtifact?.(content);
    return true;
  } catch (error) {
    log.warn({ error: messageOf(error) }, "an artifact was lost");
    return false;
  }
}
