import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

test("parallel loops land on main, each as one line of its history", async () => {
  const slow = {
    name: "slow",
    prompt: "Count to two.",
    agent: byPass(
      "echo 1 > count && git add -A && git commit -qm 'Count one' -m 'Loopyard-Pass: 99'",
      "echo 2 > count",
    ),
    checks: ['echo "count is $(cat count)"; test "$(cat count)" = 2'],
  };
  const later = fileLoop("later", "test -f quick.txt || exit 1", { after: ["quick"] });
  const green = { name: "green", prompt: "Nothing.", agent: shell("touch never"), checks: ["true"] };
  const refactor = { ...green, name: "refactor", agent: shell("touch refactored"), minPasses: 1 };
  await using yard = await startYard({ manifest: { loops: [fileLoop("quick"), slow, later, green, refactor] } });

  const { code, run } = await yard.run();

  expect(outcomes(run)).toEqual({
    quick: "landed: accepted",
    slow: "landed: accepted accepted",
    later: "landed: accepted",
    green: "already-green:",
    refactor: "landed: accepted",
  });
  expect({ code, ...run }).toMatchObject({ code: 0, id: "yard-1", state: "finished", published: true });
  expect(yard.repo.files()).toEqual(["count", "later.txt", "loopyard.yaml", "quick.txt", "refactored"]);
  expect(yard.repo.git("status", "--porcelain")).toBe("");
  expect(yard.repo.subjects("--first-parent").filter((subject) => subject.startsWith("Land "))).toHaveLength(4);

  const first = loopOf(run, "slow").passes[0]?.commit as string;
  expect(yard.repo.git("log", "-1", "--format=%B", first)).toContain("Count one");
  expect(yard.repo.git("log", "-1", "--format=%(trailers:key=Loopyard-Pass,valueonly)", first)).toBe("1");
  expect(yard.prompt("slow", 2)).toMatch(/^Count to two\..*count is 1/s);
  expect(await yard.containers()).toEqual([]);
  expect(yard.controller()).toBeUndefined();
});

test("a person's commits and uncommitted edits both survive a landing", async () => {
  await using latch = await startLatch();
  const manifest = { loops: [fileLoop("a", latch.wait("a"), { network: [latch.host] })] };
  await using yard = await startYard({ manifest, files: { "draft.md": "committed\n" } });
  const running = yard.startRun();
  await latch.reached("a");
  const personal = yard.repo.commit({ "mine.txt": "mine\n" });
  yard.repo.write({ "draft.md": "uncommitted\n", "untracked.txt": "x" });
  latch.release("a");

  expect((await running.result()).run.published).toBe(true);
  expect(yard.repo.files()).toEqual(["a.txt", "draft.md", "loopyard.yaml", "mine.txt"]);
  expect(yard.repo.git("merge-base", personal, "main")).toBe(personal);
  expect(yard.repo.git("status", "--porcelain")).toBe(" M draft.md\n?? untracked.txt");
});

test("a result that would overwrite uncommitted work waits on a branch, with the command that takes it", async () => {
  await using yard = await startYard({ manifest: { loops: [fileLoop("a")] } });
  yard.repo.write({ "a.txt": "the user's own\n" });
  const before = yard.repo.head();

  const { code, run } = await yard.run();

  expect({ code, published: run.published, head: yard.repo.head() }).toEqual({
    code: 0,
    published: false,
    head: before,
  });
  expect(yard.repo.git("status", "--porcelain")).toBe("?? a.txt");
  expect(run.attention[0]?.commands[0]).toMatch(/merge.* loopyard\/yard-1-landed/);

  yard.repo.write({ "a.txt": null });
  yard.repo.git("merge", "--ff-only", "loopyard/yard-1-landed");
  expect((await yard.status()).published).toBe(true);
});

test("a loop whose merged tree fails the gate never lands, and its branch is kept", async () => {
  const loops = [fileLoop("good"), fileLoop("bad", ":", { limits: { passes: 2 } })];
  await using yard = await startYard({ manifest: { loops, merge: { checks: ["test ! -f bad.txt"] } } });

  const { code, run } = await yard.run();

  expect(outcomes(run)).toEqual({ good: "landed: accepted", bad: "merge-failed: accepted unchanged" });
  expect(code).toBe(1);
  expect(yard.repo.files()).toEqual(["good.txt", "loopyard.yaml"]);
  expect(yard.repo.files(loopOf(run, "bad").branch)).toContain("bad.txt");
});
