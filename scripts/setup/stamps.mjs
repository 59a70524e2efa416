import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensure } from "./lock.mjs";
import { checkout } from "./machine.mjs";

/** Runs `make` if `output` is missing or `inputs` have changed since it last succeeded. Paths are in the checkout. */
export async function remake(name, { inputs, output }, make) {
  const stamp = join(checkout, "node_modules/.cache/loopyard", name);
  const isFresh = () =>
    existsSync(join(checkout, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint(inputs);
  await ensure(`${name} in ${checkout}`, isFresh, async () => {
    // Taken first, so that an edit made during the work still counts as a change.
    const before = fingerprint(inputs);
    rmSync(stamp, { force: true });
    await make();
    mkdirSync(dirname(stamp), { recursive: true });
    writeFileSync(stamp, before);
  });
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  const visit = (path) => {
    const stats = statSync(join(checkout, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) {
      hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
      return;
    }
    for (const name of readdirSync(join(checkout, path)).sort()) {
      if (name !== "node_modules" && !/\.test\.tsx?$/.test(name)) visit(join(path, name));
    }
  };
  inputs.forEach(visit);
  return hash.digest("hex");
}
