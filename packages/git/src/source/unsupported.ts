// What Loopyard cannot work on is refused before any money is spent.
import { InputError } from "@loopyard/core";
import { listFiles, readBlob } from "../repo/objects.ts";
import type { Repo } from "../repo/repo.ts";
import type { Place } from "../run/environment.ts";
import { git, runForLine } from "../run/run.ts";

export const NO_SHA256 = "The repository uses SHA-256 object ids, which Loopyard does not support.";

export function refuseUnsupported(repo: Repo, commit: string): Promise<void> {
  return refuseUnsupportedFiles(repo.place, commit);
}

export async function refuseUnsupportedFiles(place: Place, commit: string): Promise<void> {
  const files = await listFiles(place, commit);
  const submodule = files.find(({ mode }) => mode === "160000");
  if (submodule) {
    throw new InputError(
      `${submodule.path} is a submodule, and Loopyard does not support submodules. Use a branch that holds its files instead.`,
    );
  }
  for (const { path, mode, oid } of files) {
    if (!mode.startsWith("100") || !/(^|\/)\.gitattributes$/.test(path)) continue;
    if (/^[ \t]*[^#\s].*[ \t]filter=lfs(\s|$)/m.test((await readBlob(place, oid)).toString())) {
      throw new InputError(
        `${path} puts files in Git LFS, which Loopyard does not support. Use a branch without them.`,
      );
    }
  }
}

export async function refuseUnsupportedClone(place: Place): Promise<void> {
  const [shallow, format] = (await git(place, ["rev-parse", "--is-shallow-repository", "--show-object-format"])).split(
    "\n",
  );
  if (format !== "sha1") throw new InputError(NO_SHA256);
  if (shallow === "true") {
    throw new InputError(
      `${place.cwd} is a shallow clone, and merging needs the history. Run \`git fetch --unshallow\` there.`,
    );
  }
  const promisors = ["config", "--local", "--type=bool", "--get-regexp", "^remote\\..*\\.promisor$"];
  if (/ true$/m.test(await runForLine(place, promisors, { answers: [1] }))) {
    throw new InputError(
      `${place.cwd} is a partial clone, which lacks objects. Clone it without --filter, or give its URL as \`repo\`.`,
    );
  }
}
