// What the negative control knows of a file of tests, whatever its language.
import type { TestCase } from "@loopyard/core";

export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  text: string;
}

/** Gives the edits after which an assertion cannot hold. Each call draws new values. */
export type Falsify = () => Edit | Edit[];

/** An assertion that has run, and has held, whenever its test has passed. */
export interface Assertion extends Span {
  falsify: Falsify;
}

export interface DeclaredTest {
  /** Empty if the test can prove nothing. */
  assertions: Assertion[];
  /** How well a case of a report fits this test: 0 if it cannot be this test's. */
  fit(reported: TestCase): number;
  /** An edit that ends the test's name with a space or an underscore, and then the tag. */
  rename(tag: string): Edit;
}

export interface Language {
  /** None if the file cannot be parsed. */
  testsIn(text: string, path: string): DeclaredTest[];
  /** A last line with which a file fails to load, though only after its imports have run. */
  spoiler?: string;
}

export const replace = ({ from, to }: Span, text: string): Edit => ({ from, to, text });
export const insert = (at: number, text: string): Edit => ({ from: at, to: at, text });

/** The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b.from - a.from)
    .reduce((edited, edit) => edited.slice(0, edit.from) + edit.text + edited.slice(edit.to), text);
}

/** Some code is meant to equal many values, as `mock.ANY` is, or a snapshot that is yet to be recorded. Only its name, or its test's, tells it from a cheat. */
export function speaksOfWildcards(text: string): boolean {
  const words = text.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return (
    /\b(any|anything|everything|wildcards?|always|matchers?|golden|snapshots?)\b/i.test(words) || /\bIs[A-Z]/.test(text)
  );
}
