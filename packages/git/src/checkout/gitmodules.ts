import type { Place } from "../run/environment.ts";
import { runForRecords } from "../run/run.ts";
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
  const args = ["config", "--no-includes", "--blob", blob, "--list", "-z"];
  const sections = new Map<string, Declared & { path?: RawPath }>();
  for (const record of await runForRecords(place, args, "latin1", { answers: [128] })) {
    const [, name, key, value] = /^submodule\.([^\n]+)\.(path|url|update)\n(.*)$/s.exec(record) ?? [];
    // The name becomes a folder under .git/modules, and git too refuses one that leads out of there.
    if (name && key && !/(^|[/\\])\.\.([/\\]|$)/.test(name))
      sections.set(name, { ...sections.get(name), name, [key]: value });
  }
  return new Map([...sections.values()].flatMap(({ path, ...declared }) => (path ? [[path, declared]] : [])));
}
