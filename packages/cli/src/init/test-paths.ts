import { pathMatcher } from "@loopyard/core";
import { DEFAULT_TESTS } from "@loopyard/runners";
import type { Project } from "./project.ts";

/** A small package may keep all its tests in one file. */
const TESTS = [...DEFAULT_TESTS, "**/{tests.js,tests.cjs,tests.mjs,tests.ts,test.ts}"];
const isTest = pathMatcher(TESTS);

export const testFiles = (project: Project): string[] => project.files().filter(isTest);

/** Covers the test files among `files`: by their top folder where it holds only tests, or else by a glob. */
export function testPaths(files: string[]): string[] {
  const topOf = (file: string): string => file.replace(/\/.*/s, "");
  const folders = [...new Set(files.filter((file) => file.includes("/")).map(topOf))].filter(isTest);
  const scattered = files.filter((file) => !folders.includes(topOf(file)));
  return [...folders, ...TESTS.filter((glob) => scattered.some(pathMatcher([glob])))];
}
