import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { extract, pack } from "tar-stream";
import { expect, test } from "vitest";
import { restorable } from "./restorable.ts";

test("links that climb out of the folder, and the entries that are named, are left out", async () => {
  const long = `store/${"n".repeat(200)}`;
  const archive = pack();
  archive.entry({ name: "store/", type: "directory" });
  archive.entry({ name: long }, "kept");
  archive.entry({ name: "store/a/inside", type: "symlink", linkname: "../b" });
  archive.entry({ name: "store/a/absolute", type: "symlink", linkname: "/cache/store/b" });
  archive.entry({ name: "store/projects/outside", type: "symlink", linkname: "../../../workspace" });
  archive.entry({ name: "store/own/", type: "directory" });
  archive.entry({ name: "store/own/file" }, "left out");
  archive.entry({ name: "store/to-own", type: "link", linkname: "store/own/file" });
  archive.entry({ name: "store/to-kept", type: "link", linkname: long });
  archive.finalize();

  const found = {};
  for await (const entry of restorable(Readable.from(archive), ["own"]).pipe(extract())) {
    found[entry.header.name] = (await text(entry)) || entry.header.linkname;
  }

  expect(found).toEqual({
    "store/": null,
    [long]: "kept",
    "store/a/inside": "../b",
    "store/a/absolute": "/cache/store/b",
    "store/to-kept": long,
  });
});

test("an archive that is cut short is an error", async () => {
  const archive = pack();
  archive.entry({ name: "store/file" }, "x".repeat(2_000));
  archive.finalize();
  const start = Buffer.from((await text(Readable.from(archive))).slice(0, 1_000));
  await expect(text(restorable(Readable.from([start]), []))).rejects.toThrow();
});
