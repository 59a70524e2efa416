import { nameOf } from "../protection/paths.ts";
import type { Report } from "./junit.ts";
import type { JudgeContext, KnownTest, TestCase } from "./result.ts";

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|exs?|swift|c|cc|cpp|sh)$/;
const TEST_SOURCE = /(^|[/._-])(tests?|specs?)([/._-]|$)|Tests?\.\w+$|\.rs$/;
const RUNNER_CONFIG = /^(package\.json|(vitest|vite|jest)\.config\.\w+|\.mocharc\.\w+)$/;

/** Finds which of `paths` may hold a test. Where the runner names no file, any test source may. */
function homeFinder(paths: string[]): (test: TestCase) => string[] {
  const sources = paths.filter((path) => SOURCE.test(path) && TEST_SOURCE.test(path));
  const dotted = (path: string): string => `.${path.replace(SOURCE, "").replaceAll("/", ".")}.`;
  const byOrigin = new Map<string, string[]>();
  const find = (origin: string): string[] => {
    if (SOURCE.test(origin))
      return paths.filter((path) => `/${path}`.endsWith(`/${origin}`) || origin.endsWith(`/${path}`));
    const module = /^(?:\w+\.)*(?:test_\w+|\w+_test)(?=\.|$)/.exec(origin)?.[0];
    return module ? sources.filter((path) => dotted(path).endsWith(`.${module}.`)) : sources;
  };
  return ({ origin }) => {
    const homes = byOrigin.get(origin) ?? find(origin);
    byOrigin.set(origin, homes);
    return homes;
  };
}

/** Runners agree on the words of a test's name, and not on what joins them. */
const words = (test: TestCase): string => test.name.replace(/[\s>›]+/g, " ").trim();

/** The tests that the next commit is held to: those that ran, and those that should have. */
export function rememberTests({ tests, broken }: Report, { previous, editedPaths }: JudgeContext): KnownTest[] {
  const before = new Map(previous?.known?.map((test) => [test.id, test]));
  const running = new Set(tests.map((test) => test.id));
  const gone = [...before.values()].filter((test) => !running.has(test.id));
  const edited = new Set([...(previous?.edited ?? []), ...editedPaths]);
  const homesOf = homeFinder(previous ? [...edited] : []);
  // When a file that the agent never edited begins to load, tests that name no file may be its.
  const beganToLoad = previous?.broken?.some(
    (file) => !broken.includes(file) && ![...edited].some((path) => `/${file}`.endsWith(`/${path}`)),
  );
  const editedNow = new Set(editedPaths);

  const respelt = new Map<string, KnownTest[]>();
  if (editedPaths.some((path) => RUNNER_CONFIG.test(nameOf(path)))) {
    for (const test of gone) {
      const twins = respelt.get(words(test)) ?? [];
      twins.push(test);
      respelt.set(words(test), twins);
    }
  }
  const mayDrop = (test: KnownTest): boolean => test.homes?.some((path) => editedNow.has(path)) ?? false;

  const found = new Set<KnownTest>();
  const known = tests.map((test): KnownTest => {
    const old = before.get(test.id) ?? respelt.get(words(test))?.pop();
    if (!old) {
      const homes = beganToLoad && !test.origin ? [] : homesOf(test);
      return homes.length > 0 ? { ...test, homes } : test;
    }
    found.add(old);
    const newlySkipped = test.outcome === "skipped" && old.outcome !== "skipped" && !old.maybeTodo;
    if (newlySkipped) return { ...old, id: test.id, lost: true };
    return old.homes ? { ...test, homes: old.homes } : test;
  });
  const missing = gone.filter((test) => !found.has(test) && test.outcome !== "skipped" && !mayDrop(test));
  return [...known, ...missing.map((test): KnownTest => ({ ...test, lost: true }))];
}
