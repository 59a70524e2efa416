import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { command } from "./commands.mjs";

/** A folder for one measurement, and whatever must be undone after it. */
class Scratch {
  dir = realpathSync(mkdtempSync(join(tmpdir(), "loopyard-bench-")));
  #undo = [() => command("rm", ["-rf", this.dir])];

  defer(undo) {
    this.#undo.push(undo);
  }

  folder() {
    return mkdtempSync(join(this.dir, "f"));
  }

  /** A repository with one commit, on main. */
  async repo(files) {
    const cwd = this.folder();
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const script = `git init -qb main; git config user.name Bench; git config user.email bench@example.com
      git config gc.auto 0; git config core.bigFileThreshold 1; git add -A; git config --unset core.bigFileThreshold
      git commit -qm Start`;
    // With that threshold git writes one pack, as a clone has, and not a file for each object.
    await command("sh", ["-ec", script], { cwd });
    return cwd;
  }

  async close() {
    while (this.#undo.length > 0) await this.#undo.pop()();
  }
}

export async function inScratch(work) {
  const scratch = new Scratch();
  let closing;
  const close = () => {
    closing ??= scratch.close();
    return closing;
  };
  const interrupt = () => close().finally(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    return await work(scratch);
  } finally {
    await close();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
