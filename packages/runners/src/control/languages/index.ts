import type { Language } from "../declared.ts";

/** Declarations and Vitest's `test-d` files never run. The parsers are large, so each is loaded only when a file needs it. */
const LANGUAGES: [RegExp, () => Promise<Language>][] = [
  [/(?<![.-]d)\.[cm]?[jt]sx?$/, async () => (await import("./javascript/tests.ts")).javascript],
  [/\.py$/, async () => (await import("./python.ts")).python],
  [/_test\.go$/, async () => (await import("./go.ts")).go],
  [/\.rs$/, async () => (await import("./rust.ts")).rust],
];

export const hasLanguage = (path: string): boolean => LANGUAGES.some(([name]) => name.test(path));

export async function languageOf(path: string): Promise<Language | undefined> {
  return LANGUAGES.find(([name]) => name.test(path))?.[1]();
}
