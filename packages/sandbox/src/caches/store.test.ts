import { mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { CacheStore } from "./store.ts";

function newStore(maxBytes: number) {
  const root = mkdtempSync(join(tmpdir(), "loopyard-caches-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const store = new CacheStore(root, maxBytes);
  return {
    root,
    store,
    save: (key: string, content: string, mode: "replace" | "add" = "replace") =>
      store.save(key, mode, 1, [{ path: "/cache", tar: async () => Readable.from([Buffer.from(content)]) }]),
    async read(key: string) {
      const archives = [];
      await store.read(key, async (_path, tar) => void archives.push(await text(tar)));
      return archives;
    },
  };
}

test("a cache is replaced or added to, under a new version each time", async () => {
  const { root, store, save, read } = newStore(100);
  await save("a", "one");
  const first = await store.find("a");
  await save("a", "two");
  await save("a", "three", "add");
  expect(await read("a")).toEqual(["two", "three"]);
  expect((await store.find("a")).version).not.toBe(first.version);
  expect(readdirSync(join(root, "a"))).toHaveLength(3);
  await store.empty();
  expect(await read("a")).toEqual([]);
});

test("past the cap, the cache that was used longest ago goes", async () => {
  const { root, store, save } = newStore(10);
  for (const [age, key] of ["old", "used"].entries()) {
    await save(key, "1234");
    utimesSync(join(root, key, "cache.json"), 100 - age, 100 - age);
  }
  await store.find("used");
  await save("new", "1234");
  expect(readdirSync(root).sort()).toEqual(["new", "used"]);
});

test("one cache may take half of the cap, and starts afresh when it outgrows that", async () => {
  const { root, save } = newStore(10);
  await save("a", "1234");
  await expect(save("a", "56", "add")).rejects.toThrow("outgrown");
  expect(readdirSync(root)).toEqual([]);
});

test("a cache that cannot be restored is dropped, so that the next try goes without it", async () => {
  const { store, save, read } = newStore(100);
  await save("a", "one");
  await expect(store.read("a", () => Promise.reject(new Error("refused")))).rejects.toThrow("refused");
  expect(await store.find("a")).toBeUndefined();
  expect(await read("a")).toEqual([]);
});
