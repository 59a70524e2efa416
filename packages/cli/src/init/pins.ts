import { fieldsOf } from "@loopyard/core";
import { dig, type Project, textOf } from "./project.ts";

/** A version or a range of them, as a file of the project gives it. */
export interface Pin {
  version: string;
  file: string;
}

const MISE_FILES = ["mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml"];
/** Where asdf and mise keep the version of any language. */
export const VERSION_MANAGER_FILES = [".tool-versions", ...MISE_FILES];

/**
 * What a version manager would use in the project's folder: the nearest of the language's `ownFiles`, such as .nvmrc,
 * and of asdf's and mise's files, where the language goes by one of `names`.
 */
export function pinOf(project: Project, ownFiles: string[], names: string[]): Pin | undefined {
  const versionIn = (folder: Project, file: string): string | undefined => {
    const text = folder.read(file).replace(/#.*/g, "");
    if (ownFiles.includes(file)) return /\S+/.exec(text)?.[0];
    if (!MISE_FILES.includes(file)) return new RegExp(`^\\s*(?:${names.join("|")})[ \\t]+(\\S+)`, "m").exec(text)?.[1];
    const tools = fieldsOf(folder.readToml(file).tools);
    const [first] = names.flatMap((name) => tools[name] ?? []);
    return textOf(first) || textOf(dig(first, "version"));
  };
  for (const folder of project.lineage()) {
    for (const file of [...ownFiles, ...VERSION_MANAGER_FILES]) {
      const version = versionIn(folder, file);
      if (version) return { version, file: folder.path(file) };
    }
  }
  return undefined;
}
