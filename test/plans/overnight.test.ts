import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, startLatch, startYard } from "../support/index.ts";
import { tickBox } from "./agents.ts";

test("a night's work on a fix_plan.md is held to its tasks, remembered, steered and reported", async () => {
  const plan =
    "# Plan\n- [ ] hard\n- [ ] checked\n  check: `test -f checked`\n- [ ] claimed\n## Future\n- [ ] someday\n";
  const tick = (title: string) => tickBox("fix_plan.md", title);
  await using latch = await startLatch();
  const agent = byPass(
    `seq 100000 > "$LOOPYARD_NOTES_FILE"; echo 'The keystone matters.' >> "$LOOPYARD_NOTES_FILE"
     rm keystone; ${tick("hard")}; ${latch.wait("first")}`,
    "echo '<promise>COMPLETE</promise>'",
    `sed -i 's/\\[ \\]/[x]/; /check:/d' fix_plan.md`,
    `touch checked; ${tick("checked")}; ${latch.wait("fourth")}`,
    tick("claimed"),
    `touch hard; ${tick("hard")}; git commit -qam 'Do the hard part'`,
  );
  const loop = {
    name: "night",
    prompt: "Work.",
    agent,
    plan: "fix_plan.md",
    network: [latch.host],
    limits: { stuckAfter: 2 },
    checks: ["test -f keystone"],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "fix_plan.md": plan, keystone: "" } });
  const running = yard.startRun();
  await latch.reached("first");
  await yard.cli("steer", "night", "Mind the `keystone`.");
  latch.release("first");
  await latch.reached("fourth");
  await yard.cli("steer", "night", "--clear");
  latch.release("fourth");

  const { run } = await running.result();

  const night = loopOf(run, "night");
  expect(night.passes.map(({ task, outcome, tick }) => `${task?.title} ${outcome} ${tick}`)).toEqual([
    "hard regressed null",
    "hard unchanged null",
    "checked unchanged refused",
    "checked accepted verified",
    "claimed accepted unverified",
  ]);
  expect(night).toMatchObject({ reason: "stuck", plan: { done: 2, parked: [{ title: "hard" }] } });
  const prompts = [1, 2, 3, 4, 5].map((pass) => yard.prompt("night", pass));
  expect(prompts.map((text) => text.includes("Mind the `keystone`."))).toEqual([false, true, true, true, false]);
  expect(prompts.map((text) => text.includes("The keystone matters."))).toEqual([false, true, true, true, true]);
  expect(Math.max(...prompts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual("Work.".length + 8000);
  expect(prompts[3]).toMatch(/The tick on "claimed" was undone.*the task's check is red/s);

  const { stdout: report } = await yard.cli("report");
  const story = [
    "## Needs you",
    "night stopped (stuck)",
    "night parked (set aside) tasks on which it made no progress: hard",
    "## Worth a look",
    '"claimed" is ticked, but only the plan file changed',
    "## night",
    "Tasks: 2 of 4 done, 1 parked",
    "pass 1 regressed",
    "Rejected: test -f keystone",
    "The agent claimed to be done",
    "The keystone matters.",
  ];
  expect(story.filter((part) => !report.includes(part))).toEqual([]);
  expect(story.toSorted((a, b) => report.indexOf(a) - report.indexOf(b))).toEqual(story);

  await yard.cli("resume", "night");
  expect(outcomes(await yard.until(({ state }) => state === "finished")).night).toMatch(/^landed/);
  expect(yard.repo.show("fix_plan.md")).toBe(plan.replace(/\[ \](?! someday)/g, "[x]").trimEnd());
  expect(yard.repo.subjects("--first-parent")).toEqual(["Land night (6 passes, $0.00)", "Start"]);
  expect(yard.repo.subjects("HEAD^..HEAD^2")).toEqual([
    "night pass 6: Do the hard part",
    "night pass 5: claimed",
    "night pass 4: checked",
  ]);
});
