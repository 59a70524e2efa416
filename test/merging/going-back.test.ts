import { expect, test } from "vitest";
import { fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

const resolving = (resolve: string, build: string) =>
  shell(`if [ "$LOOPYARD_MODE" = resolve ]; then\n${resolve}\nelse\n${build}\nfi`);

test("a loop that conflicts or breaks the gate goes back to its agent, on the merged tree", async () => {
  await using latch = await startLatch();
  const wait = `${latch.wait("$LOOPYARD_LOOP")}\n`;
  const loop = (name: string, agent: object, check: string) => ({ name, prompt: "Work.", agent, checks: [check] });
  const loops = [
    loop("first", shell(`${wait}echo first > title; echo first >> journal; mv add.sh sum.sh`), "test -f sum.sh"),
    // Its first answer leaves the markers in, which its own check does not mind.
    loop(
      "clash",
      resolving("[ $LOOPYARD_PASS = 2 ] && echo >> title || echo first and clash > title", `${wait}echo clash > title`),
      "grep -q clash title",
    ),
    loop("caller", resolving("echo '. ./sum.sh' > call.sh", `${wait}echo '. ./add.sh' > call.sh`), "sh call.sh"),
    loop("vandal", resolving("rm BROKEN", `${wait}touch vandal BROKEN`), "test -f vandal"),
    loop("stubborn", resolving("date +%N > tried", `${wait}touch stubborn UGLY`), "test -f stubborn"),
    loop("diarist", shell(`${wait}echo diarist >> journal`), "grep -q diarist journal"),
  ];
  const lint = 'for f in BROKEN UGLY; do if [ -e $f ]; then echo "lint: found $f"; exit 1; fi; done';
  const defaults = { network: [latch.host], limits: { passes: 3 } };
  await using yard = await startYard({
    manifest: { parallel: 6, defaults, loops, merge: { checks: [lint], union: ["journal"] } },
    files: { title: "untitled\n", journal: "start\n", "add.sh": "true\n" },
  });
  const running = yard.startRun();
  await Promise.all(loops.map(({ name }) => latch.reached(name)));
  latch.release("first");
  await yard.untilLoop("first", ({ reason }) => reason === "landed");
  for (const { name } of loops) latch.release(name);

  const { run } = await running.result();

  expect(outcomes(run)).toEqual({
    first: "landed: accepted",
    clash: "landed: accepted accepted accepted",
    caller: "landed: accepted accepted",
    vandal: "landed: accepted accepted",
    stubborn: "merge-failed: accepted accepted accepted",
    diarist: "landed: accepted",
  });
  expect(loopOf(run, "clash").passes.map(({ mode }) => mode)).toEqual(["build", "resolve", "resolve"]);
  expect(yard.prompt("clash", 2)).toMatch(/conflict.*title/is);
  expect(yard.prompt("caller", 2)).toMatch(/add\.sh: (No such file|not found)|cannot open \.\/add\.sh/);
  expect(yard.prompt("vandal", 2)).toContain("lint: found BROKEN");
  expect(yard.repo.show("title")).toBe("first and clash");
  expect(yard.repo.show("journal")).toBe("start\nfirst\ndiarist");
  expect(yard.repo.files()).toEqual(["call.sh", "journal", "loopyard.yaml", "sum.sh", "title", "vandal"]);
  expect(yard.repo.git("log", "--patch", "-m", "main")).not.toContain("<<<<<<<");
});

test("a person's change to a protected file is taken in, and is not the resolving agent's tampering", async () => {
  await using latch = await startLatch();
  const agent = resolving("echo both > title", `${latch.wait("a")}; echo agent > title`);
  const loops = [{ name: "a", prompt: "Work.", agent, checks: ["sh test/title.sh"], protect: ["test"] }];
  await using yard = await startYard({
    manifest: { defaults: { network: [latch.host] }, loops },
    files: { title: "untitled\n", "test/title.sh": "grep -q agent title\n" },
  });
  const running = yard.startRun();
  await latch.reached("a");
  const personal = yard.repo.commit({ title: "person\n", "test/title.sh": "grep -q both title\n", "test/new.sh": "" });
  latch.release("a");

  expect(outcomes((await running.result()).run)).toEqual({ a: "landed: accepted accepted" });
  expect(yard.repo.git("merge-base", personal, "main")).toBe(personal);
  expect([yard.repo.show("title"), yard.repo.show("test/title.sh")]).toEqual(["both", "grep -q both title"]);
});

test("loops after one that stopped stop too, and go on when it is resumed and lands", async () => {
  const loops = [
    fileLoop("base", '[ $LOOPYARD_PASS = 2 ] || { echo "Which name?" > "$LOOPYARD_BLOCKED_FILE"; exit; }'),
    fileLoop("next", "test -f base.txt || exit 1", { after: ["base"] }),
    fileLoop("last", "test -f next.txt || exit 1", { after: ["next"] }),
  ];
  await using yard = await startYard({ manifest: { loops } });

  expect(outcomes((await yard.run()).run)).toEqual({
    base: "blocked: unchanged",
    next: "dependency:",
    last: "dependency:",
  });
  await yard.cli("resume", "base");

  expect(outcomes(await yard.until(({ state }) => state === "finished"))).toEqual({
    base: "landed: unchanged accepted",
    next: "landed: accepted",
    last: "landed: accepted",
  });
});

test("a task that fails the gate is not let through, or ticked, for an agent that changes nothing", async () => {
  await using latch = await startLatch();
  const agent = resolving(
    ":",
    `grep -q "^apple (id" && task=apple || task=berry
    ${latch.wait("$task")}; touch $task; sed -i "s/\\[ \\] $task/[x] $task/" plan.md`,
  );
  const plan = { file: "plan.md", split: true };
  const loops = [{ name: "fruit", prompt: "Work.", agent, plan, checks: ["test -f berry && test ! -f apple"] }];
  await using yard = await startYard({
    manifest: { defaults: { network: [latch.host], limits: { passes: 2 } }, loops },
    files: { "plan.md": "- [ ] apple\n- [ ] berry\n" },
  });
  const running = yard.startRun();
  await Promise.all(["apple", "berry"].map(latch.reached));
  latch.release("apple");
  await yard.until(({ landedCommit }) => landedCommit);
  latch.release("berry");

  const { run } = await running.result();

  expect(Object.values(outcomes(run))).toEqual(["dependency:", "landed: accepted", "merge-failed: accepted unchanged"]);
  expect(yard.repo.show("plan.md")).toBe("- [x] apple\n- [ ] berry");
});
