import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseToml } from "@loopyard/runners";

/** How one kind of project is installed and tested in a sandbox. */
export interface Recipe {
  label: string;
  image?: string;
  setup: { run: string; inputs: string[] };
  network: string[];
  env: Record<string, string>;
  check: { run: string; report?: string };
  /** What the user has yet to do. */
  note?: string;
}

export class Project {
  constructor(readonly root: string) {}

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  /** Empty if there is no such file. */
  read(path: string): string {
    return this.has(path) ? new TextDecoder().decode(readFileSync(join(this.root, path))) : "";
  }

  /** Empty if there is no such file. */
  readToml(path: string): Record<string, unknown> {
    return parseToml(join(this.root, path), this.read(path));
  }

  /** A package manager's own setting. Empty if it is unset, or the program is not on this machine. */
  async setting(program: string, ...args: string[]): Promise<string> {
    const asked = promisify(execFile)(program, args, { cwd: this.root, timeout: 20_000 });
    return asked.then(
      ({ stdout }) => stdout.trim(),
      () => "",
    );
  }
}

/** The first candidate that is a web address, without credentials: a manifest gets committed. */
export function registryOf(
  candidates: (string | undefined)[],
  usual: string,
): { url: string; host: string; isUsual: boolean } {
  const url = new URL(candidates.find((each) => each && /^https?:/.test(each) && URL.canParse(each)) ?? usual);
  return { url: url.origin + url.pathname, host: url.host, isUsual: url.host === new URL(usual).host };
}
