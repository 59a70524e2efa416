import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../../packages/git/test/helpers.ts";
import { sourceDigest } from "./source-digest.mjs";

const SOURCE = { "pnpm-lock.yaml": "lock\n", "packages/worker/src/link/a.ts": "one\ntwo\n" };

function digestWith(files: Record<string, string>) {
  const root = tempDir();
  for (const [path, text] of Object.entries({ ...SOURCE, ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return sourceDigest(root);
}

test("a change to the source or to a dependency is another version", () => {
  const changes = [
    {},
    { "packages/worker/src/link/a.ts": "" },
    { "packages/core/src/b.ts": "" },
    { "pnpm-lock.yaml": "" },
  ];
  expect(new Set(changes.map(digestWith)).size).toBe(changes.length);
});

test("a checkout with its tests, stray files and CRLF is the same version as what Docker is sent of it", () => {
  const checkout = digestWith({
    "packages/worker/src/link/a.ts": "one\r\ntwo\r\n",
    "packages/worker/src/link/a.test.ts": "",
    "packages/worker/src/link/.#a.ts": "",
    "packages/worker/test/rig.ts": "",
    "packages/removed/node_modules/x/index.ts": "",
    "packages/.DS_Store": "",
  });
  expect(checkout).toBe(digestWith({}));
});
