import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { extract, pack } from "tar-stream";
import { expect, test } from "vitest";
import { verifiedPackages } from "./npm-packages.ts";

function nameFor(content: string) {
  const hash = createHash("sha512").update(content).digest("hex");
  return `content-v2/sha512/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash.slice(4)}`;
}

test("only new files that hold what their names say are kept", async () => {
  const archive = pack();
  const mtime = new Date(2_000_000);
  archive.entry({ name: nameFor("honest"), mtime }, "honest");
  archive.entry({ name: nameFor("original"), mtime }, "poisoned");
  archive.entry({ name: nameFor("linked"), mtime, type: "symlink", linkname: "/workspace/fake.tgz" });
  archive.entry({ name: nameFor("old"), mtime: new Date(0) }, "old");
  archive.entry({ name: "index-v5/aa/bb", mtime }, "a registry's answer");
  archive.finalize();

  const files = [];
  for await (const entry of verifiedPackages(Readable.from(archive), 1_000_000, { uid: 1, gid: 1 }).pipe(extract())) {
    if (entry.header.type !== "directory") files.push(entry.header.name);
    entry.resume();
  }

  expect(files).toEqual([nameFor("honest")]);
});
