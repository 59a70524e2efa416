import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { InputError } from "@loopyard/core";
import { afterAll, expect, test } from "vitest";
import { archiveOf, link } from "./archive.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
afterAll(() => yard[Symbol.asyncDispose]());

async function open(options = {}) {
  const prepared = await yard.engine.prepareImage(await yard.engine.image({ kind: "default" }, quiet));
  return yard.engine.openJudge({ ...boxDefaults, prepared, ...options });
}

test("a commit is laid over a base that was baked once, whatever changed kind", async () => {
  let baked = 0;
  const fill = (workspace) => {
    baked += 1;
    const tar = archiveOf({ "a/x": "", b: "", c: link("/tmp"), d: link("same"), same: "same", "gone/x": "" });
    return workspace.apply({ remove: [], tar });
  };
  await using first = await open({ layer: { key: "base", fill } });
  await first.apply({ remove: ["gone/x"], tar: archiveOf({ a: "a", "b/x": "b", "c/x": "c", d: "d" }) });
  const { stdout } = await sh(first, "ls -F; ls /tmp; cat a b/x c/x d same");
  expect(stdout).toBe("a\nb/\nc/\nd\nsame\nabcdsame");

  await using second = await open({ layer: { key: "base", fill } });
  expect((await sh(second, "ls -F")).stdout).toBe("a/\nb\nc@\nd@\ngone/\nsame\n");
  expect(baked).toBe(1);
});

test("hidden tests win over whatever the commit has in their place", async () => {
  const source = yard.folder();
  writeFileSync(join(source, "t"), "hidden ");
  await using judge = await open({
    layer: { key: "linked", fill: (into) => into.apply({ remove: [], tar: archiveOf({ test: link("/tmp") }) }) },
    mounts: [{ source, target: "/workspace/test/hidden", readOnly: true }],
  });
  await judge.apply({ remove: ["test"], tar: archiveOf({ "test/hidden/t": "fake", "test/open": "open" }) });
  await judge.apply({ remove: ["test/hidden/t"], tar: archiveOf({ "test/hidden": link("/tmp") }) });
  await expect(judge.apply({ remove: [], tar: archiveOf({ test: link("/tmp") }) })).rejects.toThrow(InputError);
  expect((await sh(judge, "cat test/hidden/t test/open")).stdout).toBe("hidden open");
});

test("reports are regular files within a cap, and an edit shows even if it is undone", async () => {
  await using judge = await open();
  const files = { "out/a.xml": "12345", "node_modules/b.xml": "b", "c.xml": link("out/a.xml"), p: "p", q: "q" };
  await judge.apply({ remove: [], tar: archiveOf(files) });
  const before = await judge.fingerprint(["p", "q"]);
  await sh(judge, "mkfifo d.xml; cp -p p copy; echo x > p; cp -p copy p");
  const after = await judge.fingerprint(["p", "q"]);
  expect([after[0] === before[0], after[1] === before[1]]).toEqual([false, true]);

  expect(await judge.readFiles("**/*.xml", 5)).toEqual([{ path: "out/a.xml", text: "12345" }]);
  await expect(judge.readFiles("./out/a.xml", 4)).rejects.toThrow(InputError);
  await judge.removeFiles("out/*.xml");
  expect(await judge.readFiles("**/*.xml", 5)).toEqual([]);
});

test("an archive that breaks fails with its own error, and a wrecked judge as bad input", async () => {
  await using judge = await open();
  const tar = new Readable({ read: () => void tar.destroy(new Error("git died")) });
  await expect(judge.apply({ remove: [], tar })).rejects.toThrow("git died");
  await sh(judge, "kill -KILL $PPID");
  await expect(judge.readFiles("*", 5)).rejects.toThrow(InputError);
});
