import { InputError } from "../errors.ts";
import type { TreeEntry } from "../paths.ts";
import type { RunSpec } from "../spec/spec.ts";

const isBelow = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

/** Whether two paths from the repository's root are the same, or one lies in the other. */
export function overlap(a: string, b: string): boolean {
  return a === b || isBelow(a, b) || isBelow(b, a);
}

/**
 * Why an entry of `files` cannot be placed at this path. Everything at and below the path is kept out of commits, so
 * git must track nothing there.
 */
export function clashOf(at: string, branch: string, tree: TreeEntry[]): string | undefined {
  const tracked = tree.find(({ path }) => overlap(path, at));
  if (!tracked) return undefined;
  const { path, mode } = tracked;
  if (path === at)
    return `${branch} tracks ${at}, and \`files\` is for untracked files. Remove the entry, or change its \`at\`.`;
  if (isBelow(path, at))
    return `${at} is a folder in which ${branch} tracks ${path}. Name the folder's untracked files one by one.`;
  const kind = mode === "160000" ? "a submodule" : mode === "120000" ? "a link" : "a file";
  return `${at} would lie inside ${path}, which is ${kind} on ${branch}. Give it another \`at\`.`;
}

/** For a repository that the CLI could not read, because it is a URL. */
export function refuseTrackedFiles({ loops, merge, branch }: RunSpec, tree: TreeEntry[]): void {
  const places = new Set([...loops, merge].flatMap(({ environment }) => environment.files ?? []).map(({ at }) => at));
  const clashes = [...places].flatMap((at) => clashOf(at, branch, tree) ?? []);
  if (clashes.length > 0) throw new InputError(clashes.map((clash) => `files: ${clash}`).join("\n"));
}
