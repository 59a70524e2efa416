// From a loop's diffstat to what a person would look at first: their own tests, and new dependencies.
import { type FileChange, InputError, type LoopChanges, type ProtectRule, pathMatcher } from "@loopyard/core";
import { DEFAULT_TESTS } from "../protection/built-in.ts";
import { declaresDependencies, dependenciesIn } from "./dependencies.ts";

/** Gives a file's text on one side of the diff. Throws an InputError if it is too large. */
type ReadFile = (side: "base" | "head", path: string) => Promise<string | undefined>;

const MOST_FILES = 1_000;
/** Each takes git processes to read. */
const MOST_MANIFESTS = 200;
const OTHER_TESTS = [
  "**/{conftest.py,tests.rs}",
  "**/{e2e,cypress,*.Tests}",
  "**/*{Test,Tests}.{java,kt,cs,php,swift}",
];

export async function loopChanges(files: FileChange[], protect: ProtectRule[], read: ReadFile): Promise<LoopChanges> {
  // What a rule protects is the user's measure of the work, whatever it is called.
  const isTest = pathMatcher([...DEFAULT_TESTS, ...OTHER_TESTS, ...protect.map(({ path }) => path)]);
  const size = ({ insertions, deletions }: FileChange): number => insertions + deletions;
  return {
    filesChanged: files.length,
    insertions: files.reduce((sum, { insertions }) => sum + insertions, 0),
    deletions: files.reduce((sum, { deletions }) => sum + deletions, 0),
    files: files.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_FILES),
    tests: files.filter(({ status, from, path }) => status !== "added" && isTest(from ?? path)),
    ...(await newDependencies(files, read)),
  };
}

async function newDependencies(
  files: FileChange[],
  read: ReadFile,
): Promise<Pick<LoopChanges, "dependencies" | "unreadManifests">> {
  const manifests = files.filter(({ status, path }) => status !== "removed" && declaresDependencies(path));
  const dependencies: LoopChanges["dependencies"] = [];
  const unreadManifests = manifests.slice(MOST_MANIFESTS).map(({ path }) => path);
  const declared = async (side: "base" | "head", path: string): Promise<Map<string, string>> => {
    const text = await read(side, path);
    return text === undefined ? new Map() : dependenciesIn(path, text);
  };
  for (const { path, from } of manifests.slice(0, MOST_MANIFESTS)) {
    try {
      const before = await declared("base", from ?? path);
      for (const [name, version] of await declared("head", path))
        if (!before.has(name)) dependencies.push({ file: path, name, version });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadManifests.push(path);
    }
  }
  return { dependencies, unreadManifests };
}
