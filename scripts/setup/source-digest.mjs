import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Names the source that a controller and its workers are built from, which package.json's version does not: it stays
 * the same over many commits. The digest needs no git and leaves out what .dockerignore does, so that an image, an
 * npm install and a checkout of one commit all agree.
 */
export function sourceDigest(root) {
  const sources = readdirSync(join(root, "packages"))
    .map((name) => `packages/${name}/src`)
    .filter((dir) => dir !== "packages/dashboard/src" && existsSync(join(root, dir)))
    .flatMap((dir) => readdirSync(join(root, dir), { recursive: true }).map((path) => `${dir}/${path}`))
    // Editors and file managers leave hidden files about.
    .filter((path) => /\.(ts|mjs)$/.test(path) && !path.endsWith(".test.ts") && !path.includes("/."));
  const hash = createHash("sha256");
  for (const path of ["pnpm-lock.yaml", ...sources.sort()]) {
    hash.update(`${path}\0${readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n")}\0`);
  }
  return hash.digest("hex").slice(0, 12);
}
