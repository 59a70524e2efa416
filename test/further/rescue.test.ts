import { expect, test } from "vitest";
import { READ_TASK, tickBox } from "../plans/agents.ts";
import { loopOf, shell, startYard } from "../support/index.ts";

test("stuck loops are planned again, rescued by another provider's agent, and audited as they go", async () => {
  const fix = {
    name: "fix",
    prompt: "Make both files.",
    agent: shell(`
      if [ $LOOPYARD_MODE = plan ]; then echo 'Try the side door.' > "$LOOPYARD_PLAN_FILE"; touch stray; fi
      if [ -e hard ]; then touch easy; fi`),
    onStuck: ["replan", { agent: "codex", prompt: "Do the hard part." }],
    checks: ["test -e hard && test -e easy"],
  };
  const planner = shell(`
    if grep -q 'made no progress' "$LOOPYARD_PROMPT_FILE"; then
      echo '  - [ ] step' >> "$LOOPYARD_PLAN_FILE"; echo 'Stand on the step.'
    elif grep -q 'Look for stubs' "$LOOPYARD_PROMPT_FILE" && ! grep -q stub "$LOOPYARD_PLAN_FILE"; then
      echo '- [ ] stub' >> "$LOOPYARD_PLAN_FILE"
    fi`);
  const build = {
    name: "build",
    prompt: "Work.",
    plan: "PLAN.md",
    agent: shell(`${READ_TASK}
      if [ "$task" != wall ] || grep -q 'Stand on' "$LOOPYARD_PLAN_FILE"; then touch "$task"; ${tickBox("PLAN.md")}; fi`),
    planner: { every: 1, agent: planner },
    onStuck: ["replan"],
    checks: ["true"],
  };
  const prompts = [];
  await using yard = await startYard({
    manifest: { defaults: { limits: { stuckAfter: 1 } }, loops: [fix, build] },
    files: { "PLAN.md": "- [ ] wall\n" },
    model: ({ provider, prompt, turn }) => {
      prompts.push(`${provider}: ${prompt}`);
      return turn === 1 ? { shell: "touch hard" } : { text: "Done." };
    },
  });
  const noKey = { LOOPYARD_OPENAI_API_KEY: undefined, LOOPYARD_OPENAI_BASE_URL: undefined };
  const refused = await yard.start(["run"], { env: noKey }).ended;
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringContaining("LOOPYARD_OPENAI_API_KEY")]);

  const { run, code, stderr } = await yard.run();

  const story = (name: string) =>
    loopOf(run, name).passes.map(({ cause, mode, task, agent }) =>
      `${cause ?? task?.title ?? mode} ${agent}`.replace(" command", ""),
    );
  expect(story("fix")).toEqual(["build", "replan", "build", "rescue codex", "build"]);
  expect(story("build")).toEqual(["plan", "wall", "replan", "step", "audit", "wall", "audit", "stub"]);
  expect([code, yard.repo.files()]).toEqual([0, ["PLAN.md", "easy", "hard", "loopyard.yaml", "step", "stub", "wall"]]);
  expect(yard.prompt("fix", 3)).toContain("Try the side door.");
  expect(prompts[0]).toMatch(
    /^openai: .*Do the hard part\..*The last 2 passes made no progress, so you are called in/s,
  );
  expect(stderr).toMatch(/fix: pass 4 \(rescue\) accepted \(by codex, /);
  expect(loopOf(run, "fix").spendUsd).toBeGreaterThan(0);
});
