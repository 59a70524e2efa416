import { createHash } from "node:crypto";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { artifactGaps } from "@loopyard/core";
import { expect, test } from "vitest";
import { tempDir } from "../../../git/test/helpers.ts";
import { ArtifactStore } from "./artifact-store.ts";
import { artifactsOf, standingArtifacts } from "./artifacts.ts";

function newRun(maxBytes?: number) {
  const dir = tempDir();
  const run = {
    facts: { loops: new Map() },
    artifacts: new ArtifactStore(dir, () => standingArtifacts(run), maxBytes),
  };
  let seconds = 0;
  async function put(text: string) {
    const sha256 = createHash("sha256").update(text).digest("hex");
    await run.artifacts.put(Buffer.from(text));
    seconds += 1;
    utimesSync(join(dir, sha256), seconds, seconds);
    return sha256;
  }
  /** The checks of a verdict with one file. */
  async function judged(content: string) {
    const files = [{ path: "f", bytes: content.length, sha256: await put(content), kind: "file" }];
    return [{ id: "a#1", artifacts: { index: await put(JSON.stringify({ files, leftOut: [], moreLeftOut: 0 })) } }];
  }
  const said = async (checks) =>
    (await artifactsOf(run, checks)).flatMap((check) => [
      ...check.files.map(({ path }) => path),
      ...artifactGaps(check),
    ]);
  return { dir, run, judged, said };
}

test("the oldest artifacts make room, but never those of a loop's head, and what is gone is said to be", async () => {
  const { run, judged, said } = newRun(2_900);
  const head = await judged("h".repeat(5_000));
  // The head's file is past the cap by itself.
  run.facts.loops.set("a", { head: { checks: head } });
  await judged("h".repeat(5_000));
  const passes = [];
  for (const letter of "abcd") passes.push(await judged(letter.repeat(1_000)));

  expect(await Promise.all([head, ...passes].map(said))).toEqual([
    ["f"],
    ["The artifacts were deleted to make room for newer artifacts, or could not be stored."],
    ["Left out f: it is no longer stored."],
    ["f"],
    ["f"],
  ]);
});

test("a damaged file counts as missing, and a cleaned run says why it has none", async () => {
  const { dir, run, judged, said } = newRun();
  const checks = await judged("x");
  writeFileSync(join(dir, checks[0].artifacts.index), "");
  expect(await said(checks)).toEqual([expect.stringContaining("could not be stored")]);
  run.facts.cleaned = true;
  expect(await said(await judged("y"))).toEqual(["The artifacts were removed when the run was cleaned."]);
});
