import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assetsDir } from "./assets.ts";

/** The build sets it: see scripts/setup/source-digest.mjs. */
declare const SOURCE_DIGEST: string;

/** What a controller and its workers must agree on, such as `0.1.0+3f2a9c01b7de`. */
export function buildVersion(): string {
  const { version } = JSON.parse(readFileSync(join(assetsDir, "package.json"), "utf8"));
  return `${version}+${SOURCE_DIGEST}`;
}
