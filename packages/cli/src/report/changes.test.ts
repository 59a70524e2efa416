import type { FileChange, LoopChanges } from "@loopyard/core";
import { expect, test } from "vitest";
import { changeDoubts } from "./changes.ts";

test("tests that lost lines are told apart from those that only gained some", () => {
  const edited = (path: string, deletions: number): FileChange => ({
    path,
    from: null,
    status: "edited",
    insertions: 1,
    deletions,
    binary: false,
  });
  const tests = [edited("test/added-to.js", 0), edited("test/loosened.js", 1)];
  expect(changeDoubts({ tests, dependencies: [], unreadManifests: [] } as unknown as LoopChanges)).toEqual([
    "It changed 2 of your test files: test/added-to.js (edited), test/loosened.js (edited).",
    "It rewrote or removed lines of test/loosened.js. Check that no test asks less than it did.",
  ]);
});
