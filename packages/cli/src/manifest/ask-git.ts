import { execFile } from "node:child_process";
import { isAbsolute, relative } from "node:path";
import { promisify } from "node:util";

/** A read-only question about the user's checkout. Undefined when git says no, as it does outside a repository. */
export async function askGit(cwd: string, ...args: string[]): Promise<string | undefined> {
  try {
    return (
      await promisify(execFile)("git", ["-c", "core.fsmonitor=false", "-C", cwd, ...args], {
        maxBuffer: Number.POSITIVE_INFINITY,
      })
    ).stdout.replace(/\n$/, "");
  } catch (error) {
    if (typeof (error as { code?: unknown }).code === "number") return undefined;
    throw error;
  }
}

/** The path from `root`, if it lies there. */
export function inside(root: string, path: string): string | undefined {
  const rest = relative(root, path);
  return rest === ".." || rest.startsWith("../") || isAbsolute(rest) ? undefined : rest;
}
