import { posix } from "node:path";
import { fieldsOf, folderOf } from "@loopyard/core";
import { type ParseError, parse } from "jsonc-parser";
import { dig, type Project, textOf } from "./project.ts";
import { listed, type Recipe } from "./recipe.ts";

/** `build` is a Dockerfile's path from the repository's root. */
export type Image = string | { build: string };

const CONFIG = /^(\.devcontainer\.json|\.devcontainer\/([^/]+\/)?devcontainer\.json)$/;
/** Words in the name of an image, or in a Dockerfile, that show it to have the language. */
const LANGUAGE: Record<Recipe["language"], RegExp> = {
  node: /node|universal|playwright/i,
  python: /python|conda|universal|\buv\b/i,
  go: /golang|\bgo\b|universal/i,
  rust: /rust/i,
};
const BARE_SYSTEM = /(^|\/)(base|ubuntu|debian|buildpack-deps)(:|$)/;

/** The image of the nearest dev container, if a sandbox can be made of it, or else the reason that none can. */
export function devcontainerImage(
  project: Project,
  language: Recipe["language"] | undefined,
): { image?: Image; notes: string[] } {
  const [file] = project.lineage().flatMap((folder) =>
    folder
      .files()
      .filter((path) => CONFIG.test(path))
      .sort((a, b) => a.length - b.length)
      .map((path) => folder.path(path)),
  );
  const root = project.lineage().at(-1);
  if (!file || !root) return { notes: [] };
  const unused = (reason: string): { notes: string[] } => ({ notes: [`Took no image from ${file}: ${reason}.`] });
  const errors: ParseError[] = [];
  const config = fieldsOf(parse(root.read(file), errors, { allowTrailingComma: true }));
  if (errors.length > 0) return unused("it is not valid JSON, even with comments allowed");

  const name = textOf(config.image);
  const dockerfile = textOf(dig(config, "build", "dockerfile") ?? config.dockerFile);
  if (!name && !dockerfile)
    return unused(config.dockerComposeFile ? "it leaves the image to a Compose file" : "it names none");
  const build = posix.join(folderOf(file), dockerfile);
  if (!name && !root.has(build)) return unused(`git does not have ${build}`);
  const source = name || root.read(build).replace(/^\s*#.*/gm, "");
  const base = name || ([...source.matchAll(/^\s*FROM\s+(?:--\S+\s+)*(\S+)/gim)].at(-1)?.[1] ?? "");
  const features = Object.keys(fieldsOf(config.features)).map((id) => id.replace(/^.*\/|[:@].*$/g, ""));

  if (name && !/^\w[\w./:@-]*$/.test(name)) return unused(`"${name}" is not the name of an image`);
  if (/alpine/.test(base)) return unused("it is Alpine, and a sandbox needs glibc");
  if (name && /^[^/]*slim/.test(name)) return unused("a slim image has no git");
  if (language && features.some((feature) => LANGUAGE[language].test(feature)))
    return unused("it gets the language from `features`, which Loopyard does not apply");
  const hasAnother = BARE_SYSTEM.test(base) || Object.values(LANGUAGE).some((words) => words.test(base));
  if (language && hasAnother && !LANGUAGE[language].test(source))
    return unused(`${base} does not seem to have ${language}`);
  if (!name) {
    const context = posix.join(folderOf(file), textOf(dig(config, "build", "context") ?? config.context), ".");
    if (context !== posix.dirname(build) && /^\s*(COPY|ADD)\s+(?!--from)/im.test(source))
      return unused("Loopyard builds a Dockerfile in its own folder, and this one copies files from another");
    if (Object.keys(fieldsOf(dig(config, "build", "args"))).length > 0)
      return unused("its Dockerfile takes `args`, which Loopyard does not pass");
  }
  const ignored = [
    ...(features.length > 0 ? [`features (${features.join(", ")})`] : []),
    ...Object.keys(config).filter((key) => /Command$|^containerEnv$/.test(key)),
  ];
  const rest =
    ignored.length > 0
      ? ` Its ${listed(ignored)} will not be applied: put what the tests need in \`setup\` or \`env\`.`
      : "";
  return { image: name || { build }, notes: [`The image is that of ${file}.${rest}`] };
}
