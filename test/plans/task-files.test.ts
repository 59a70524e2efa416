import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";
import { jsonRows, READ_TASK, tickBox, tickRow } from "./agents.ts";

test("a list of 200 features grows the pass cap by its open tasks at the start, and never the budget", async () => {
  const features = (open: number) =>
    jsonRows(
      Array.from({ length: 200 }, (_, at) => ({
        category: "functional",
        description: `feature-${at + 1}`,
        steps: [`Open page ${at + 1}`],
        passes: at < 200 - open,
      })),
    );
  const work = (file: string) => `${READ_TASK}; touch "$task"; ${tickRow(file, '$task\\"')}`;
  const addOne = `sed -i '$i ,{"description":"extra","passes":false}' all.json`;
  const common = { prompt: "Build.", checks: ["true"] };
  const loops = [
    { ...common, name: "nearly", plan: "feature_list.json", agent: shell(work("feature_list.json")) },
    { ...common, name: "fresh", plan: "all.json", agent: shell(`${work("all.json")}; ${addOne}`) },
  ];
  const files = { "feature_list.json": features(2), "all.json": features(200) };
  await using yard = await startYard({ manifest: { loops }, files });

  const { run } = await yard.run("--passes", "2");

  expect(outcomes(run)).toEqual({ nearly: "landed: accepted accepted", fresh: "pass-limit: accepted accepted" });
  expect(yard.repo.show("feature_list.json")).toBe(features(0));
  expect(yard.prompt("nearly", 1)).toMatch(/feature-199.*Open page 199/s);
  expect(yard.prompt("nearly", 1)).not.toContain("feature-200");
  expect(loopOf(run, "nearly").passLimit).toBe(30);
  expect(loopOf(run, "fresh")).toMatchObject({ passLimit: 410, budgetUsd: 25, plan: { total: 202, done: 2 } });
});

test("each story of a prd.json is planned, built from that plan, and reviewed against its criteria", async () => {
  const prd = (passes: boolean) => {
    const stories = [
      { id: "US-2", title: "Log out", acceptanceCriteria: ["US-2 says whole"], priority: 1, dependsOn: ["US-1"] },
      { id: "US-1", title: "Log in", acceptanceCriteria: ["US-1 says whole"], priority: 2 },
    ];
    return `{ "project": "auth", "userStories": ${jsonRows(stories.map((story) => ({ ...story, passes })))} }`;
  };
  const planner = shell(`${READ_TASK}; echo "Start with $id.js" > "$LOOPYARD_PLAN_FILE"; touch "stray-$id"`);
  const builder = shell(`${READ_TASK}; [ "$LOOPYARD_PASS" = 2 ] && echo half > "$id" || echo whole > "$id"
    ${tickRow("prd.json", '$task\\"')}`);
  const reviewer = shell(`file=$(grep -o 'US-. says whole' | cut -c1-4)
    grep -q whole "$file" && verdict=met || verdict=not-met
    echo "{\\"verdict\\":\\"$verdict\\",\\"reasons\\":\\"$file says $(cat "$file")\\"}"`);
  const loop = {
    name: "auth",
    prompt: "Build.",
    agent: builder,
    plan: "prd.json",
    planner: { when: "each-task", agent: planner },
    checks: ["true", { review: "The criteria hold.", eachTask: true, agent: reviewer }],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "prd.json": prd(false) } });

  const { run } = await yard.run();

  expect(loopOf(run, "auth").passes.map(({ mode, task, tick }) => [mode, task?.id, tick])).toEqual([
    ["plan", "US-1", null],
    ["build", "US-1", "refused"],
    ["build", "US-1", "verified"],
    ["plan", "US-2", null],
    ["build", "US-2", "verified"],
  ]);
  expect(yard.prompt("auth", 3)).toMatch(/Start with US-1\.js.*US-1 says half/s);
  expect(yard.prompt("auth", 5)).toContain("Start with US-2.js");
  expect(yard.repo.show("prd.json")).toBe(prd(true));
  expect(yard.repo.files()).toEqual(["US-1", "US-2", "loopyard.yaml", "prd.json"]);
});

test("a planner turns prose into tasks, and plans again when they are done and the checks are red", async () => {
  const planner = byPass(
    "echo '- [ ] walls' > PLAN.md; touch walls roof",
    ":",
    "printf '%s\\n' '- [x] roof' '  check: `true`' >> PLAN.md",
  );
  const loop = {
    name: "house",
    prompt: "Build.",
    agent: shell(`${READ_TASK}; echo built > "$task"; ${tickBox("PLAN.md")}`),
    plan: "PLAN.md",
    planner: { when: "start", agent: planner, prompt: "Think." },
    checks: ["test -f walls -a -f roof"],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "PLAN.md": "Build a house.\n" } });

  const { code, run } = await yard.run();

  const { passes } = loopOf(run, "house");
  expect(passes.map(({ mode, tick }) => `${mode} ${tick}`)).toEqual([
    "plan null",
    "build unverified",
    "plan null",
    "build unverified",
  ]);
  expect(passes[0]?.remarks.join()).toContain("2 other files were undone");
  expect(passes[2]?.remarks.join()).toMatch(/came ticked.*only the user writes checks/);
  expect(yard.prompt("house", 3)).toMatch(/^Think\..*red: test -f walls/s);
  expect({ code, plan: yard.repo.show("PLAN.md") }).toEqual({ code: 0, plan: "- [x] walls\n- [x] roof" });
});

test("a task that a person adds during the run survives the conflict that it causes, and is done", async () => {
  await using latch = await startLatch();
  const work = `${READ_TASK}; touch "$task"; ${tickBox("PLAN.md")}`;
  const agent = byPass(`${work}; ${latch.wait("first")}`, "echo '- [x] first' > PLAN.md", work);
  const loop = { name: "a", prompt: "Build.", agent, plan: "PLAN.md", network: [latch.host], checks: ["true"] };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "PLAN.md": "- [ ] first\n" } });
  const running = yard.startRun();
  await latch.reached("first");
  yard.repo.commit({ "PLAN.md": "- [ ] first\n- [ ] second\n" });
  latch.release("first");

  const { code, run } = await running.result();

  expect(loopOf(run, "a").passes.map(({ mode }) => mode)).toEqual(["build", "resolve", "build"]);
  expect({ code, plan: yard.repo.show("PLAN.md") }).toEqual({ code: 0, plan: "- [x] first\n- [x] second" });
});
