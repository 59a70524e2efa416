// What a tree's .gitattributes files say about converting its files. They are read from objects, never from a disk.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { TreeEntry } from "@loopyard/core";
import { scratchOver } from "../repo/layout.ts";
import { readObjects } from "../repo/objects.ts";
import type { Repo } from "../repo/repo.ts";
import { recordsAsInput, run, runForRecords } from "../run/run.ts";
import type { RawPath } from "../worktree/files.ts";

/** The flags come from a search for words, so one may be set needlessly, but is never unset wrongly. */
export interface Rules {
  files: TreeEntry[];
  convertsOnCheckout: boolean;
  convertsOnAdd: boolean;
  usesLfs: boolean;
}

export interface Attributes {
  lfs: boolean;
  encoding: string | undefined;
  /** The attributes for line endings and `ident`, as .gitattributes spells them. */
  text: string[];
}

export const NO_RULES: Rules = { files: [], convertsOnCheckout: false, convertsOnAdd: false, usesLfs: false };

const NAMES = ["filter", "working-tree-encoding", "text", "eol", "crlf", "ident"];

export const isFile = ({ mode }: TreeEntry): boolean => mode.startsWith("100");
export const isRulesPath = ({ path }: TreeEntry): boolean => /(^|\/)\.gitattributes$/.test(path);

export async function readRules(repo: Repo, entries: TreeEntry[]): Promise<Rules> {
  const files = entries.filter(isFile);
  const blobs = await readObjects(
    repo.place,
    files.map(({ oid }) => oid),
  );
  const mention = (...words: string[]): boolean => blobs.some((blob) => words.some((word) => blob.includes(word)));
  const usesLfs = mention("filter=lfs");
  const convertsOnCheckout = usesLfs || mention("eol=crlf", "ident", "working-tree-encoding");
  return { files, usesLfs, convertsOnCheckout, convertsOnAdd: convertsOnCheckout || mention("text", "eol", "crlf") };
}

export async function withAttributes<T extends { path: RawPath }>(
  repo: Repo,
  rules: Rules,
  files: T[],
): Promise<(T & Attributes)[]> {
  if (files.length === 0) return [];
  await using scratch = await scratchOver(repo.objectsDir);
  await rm(join(scratch.cwd, "info/attributes"));
  const entries = rules.files.map(({ oid, path }) => `100644 ${oid}\t${path}`);
  await run(scratch, ["update-index", "-z", "--index-info"], { input: recordsAsInput(entries) });
  const input = recordsAsInput(files.map(({ path }) => path));
  const answers = await runForRecords(scratch, ["check-attr", "--cached", "-z", "--stdin", ...NAMES], "latin1", {
    input,
  });

  return files.map((file, at) => {
    // Each answer is three records: the path, the attribute and its value.
    const values = NAMES.map((_, nth) => answers[3 * (at * NAMES.length + nth) + 2] ?? "unspecified");
    const [filter, encoding = ""] = values;
    return {
      ...file,
      lfs: filter === "lfs",
      // Git dies on an encoding that is set without a name.
      encoding: /^(unspecified|set|unset|)$/.test(encoding) ? undefined : encoding,
      text: NAMES.flatMap((name, nth) => (nth < 2 ? [] : spelled(name, values[nth]))),
    };
  });
}

function spelled(name: string, value: string | undefined): string[] {
  if (value === "unspecified") return [];
  return [value === "set" ? name : value === "unset" ? `-${name}` : `${name}=${value}`];
}
