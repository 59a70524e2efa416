import type { Place } from "../run/environment.ts";
import { run, runForRecords } from "../run/run.ts";
import type { RawPath } from "../worktree/files.ts";

export const GITMODULES = ".gitmodules";

/** A section of .gitmodules. Its strings are latin1, as paths are. */
export interface Declared {
  name: string;
  url?: string;
  update?: string;
}

/** By path. A file that git cannot parse declares nothing. */
export async function readGitmodules(place: Place, blob: string): Promise<Map<RawPath, Declared>> {
  // Not `git config --blob`, which fails on a byte order mark that git accepts in a file.
  const { stdout: input } = await run(place, ["cat-file", "blob", blob], { answers: [128] });
  const args = ["config", "--no-includes", "--file=-", "--list", "-z"];
  const sections = new Map<string, Declared & { path?: RawPath }>();
  for (const record of await runForRecords(place, args, "latin1", { input, answers: [128] })) {
    const [, name, key, value] = /^submodule\.([^\n]+)\.(path|url|update)\n(.*)$/s.exec(record) ?? [];
    // The name becomes a folder under .git/modules, and git too refuses one that leads out of there.
    if (name && key && !/(^|[/\\])\.\.([/\\]|$)/.test(name))
      sections.set(name, { ...sections.get(name), name, [key]: value });
  }
  return new Map([...sections.values()].flatMap(({ path, ...declared }) => (path ? [[path, declared]] : [])));
}
