import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { projectIn } from "../../packages/cli/src/doctor/project.ts";
import { forgeChecks } from "../../packages/cli/src/doctor/reach.ts";
import { startInbox } from "../money/inbox.ts";
import { fileLoop, loopOf, outcomes, shell, startLatch } from "../support/index.ts";
import { startTeam } from "./team.ts";

const HOSTILE = "Fixes #1, cc @stranger <img src=x> ```";
const testOf = (sum: number) =>
  `require("node:test")("adds", () => require("node:assert").equal(require("../add.js")(1, 1), ${sum}));\n`;

test("loops arrive as judged pull requests, with the evidence, and main is left to the forge", async () => {
  await using latch = await startLatch();
  const inbox = await startInbox();
  const fix = {
    name: "fix",
    prompt: "# Make add add\nIt subtracts.",
    network: [latch.host],
    protect: [{ path: "test", allowEdits: true }],
    agent: shell(
      `${latch.wait("fix")}\necho 'module.exports = (a, b) => a + b;' > add.js; echo '// Mended.' >> test/add.test.js
      echo '${HOSTILE}' > "$LOOPYARD_NOTES_FILE"; git commit -qaF "$LOOPYARD_NOTES_FILE"; env`,
    ),
    checks: [{ run: "node --test --test-reporter=junit --test-reporter-destination=junit.xml", report: "junit.xml" }],
  };
  const stuck = fileLoop(
    "stuck",
    "test -f half.txt || { touch half.txt; echo 'No spec.' > $LOOPYARD_BLOCKED_FILE; exit; }",
  );
  // The gate frees setup's results when it passes a loop.
  const next = fileLoop("next", ":", { after: ["fix"], setup: "true" });
  await using team = await startTeam(
    { loops: [fix, next, stuck], notify: [{ kind: "webhook", urlEnv: "HOOK" }] },
    {
      files: { "add.js": "module.exports = (a, b) => a - b;\n", "test/add.test.js": testOf(2) },
      env: { HOOK: `${inbox.url}/hook` },
    },
  );
  const { yard, world, get, clone } = team;
  const bystander = await world.openIssue("writer", "Another matter", "");
  yard.repo.commit({ "unpushed.txt": "mine\n" });
  const localMain = yard.repo.head();

  const unfit = await yard.start(["run"], { env: { LOOPYARD_FORGE_TOKEN: await world.tokenUnfitFor("pulls") } }).ended;
  expect(unfit).toMatchObject({ code: 3, stderr: expect.stringContaining("The token may not push") });

  const doctor = async (env) => forgeChecks(await projectIn(yard.repo.dir), env)[0].run();
  expect(await doctor(yard.env)).toContain("bot may do all that the manifest needs");
  await expect(doctor({})).rejects.toThrow("Set LOOPYARD_FORGE_TOKEN");

  const running = yard.startRun();
  await latch.reached("fix");
  const main = team.commit("main", { "today.txt": "new\n" });
  latch.release("fix");
  const { run, code, stderr } = await running.result();
  expect([run.id, code, outcomes(run)]).toEqual([
    "yard-1",
    1,
    { fix: "proposed: accepted", next: "proposed: accepted", stuck: "blocked: accepted" },
  ]);
  expect(stderr).toContain("Your main has commits that are not on the forge.");
  expect([yard.repo.head(), clone().head("origin/main")]).toEqual([localMain, main]);

  const { url } = loopOf(run, "fix").pullRequest;
  expect(loopOf(run, "fix")).toMatchObject({
    state: "done",
    landedCommit: null,
    pullRequest: { number: 2, state: "open" },
  });
  const pull = await get("/pulls/2");
  expect(pull).toMatchObject({
    html_url: url,
    title: "fix: Make add add",
    base: { ref: "main" },
    head: { sha: loopOf(run, "fix").head },
  });
  expect(clone().files(pull.head.sha)).toEqual(["add.js", "loopyard.yaml", "test/add.test.js", "today.txt"]);
  for (const evidence of [
    `at ${main}`,
    "It subtracts.",
    "| red, 0 of 1 tests | green, 1 of 1 tests |",
    "Before: 0 passed, 1 failed. After: 1 passed, 0 failed.",
    "test/add.test.js` was edited",
    "$0.00 in 1 pass",
    "<img src=x>",
  ])
    expect(pull.body).toContain(evidence);
  expect(await get(`/statuses/${pull.head.sha}`)).toMatchObject([{ context: "loopyard", status: "success" }]);
  expect(await get("/pulls/3")).toMatchObject({
    base: { ref: "loopyard/yard-1/fix" },
    body: expect.stringContaining("stacked on #2"),
  });
  for (const text of [stderr, (await yard.cli("status")).stdout, (await yard.cli("report")).stdout])
    expect(text).toContain(url);
  expect((await inbox.until("/hook", 4)).map(({ body }) => JSON.parse(body))).toContainEqual(
    expect.objectContaining({ event: "proposed", loop: "fix", pullRequest: url }),
  );

  expect(await yard.cli("draft", "fix")).toMatchObject({ code: 2, stderr: expect.stringContaining("has not stopped") });
  expect(run.attention[0].commands).toContain("loopyard draft stuck");
  expect(await yard.cli("draft", "stuck")).toMatchObject({ code: 0, stdout: expect.stringContaining("/pulls/4") });
  const draft = await get("/pulls/4");
  expect(draft).toMatchObject({ draft: true, body: expect.stringMatching(/has not passed[\s\S]*No spec/) });
  expect(await get(`/statuses/${draft.head.sha}`)).toMatchObject([{ status: "failure" }]);

  // The merge copies the agent's commit messages to main.
  await world.merge(2, "rebase");
  await world.deleteBranch("loopyard/yard-1/fix");
  const after = (await yard.run("--continue")).run;
  expect(loopOf(after, "fix")).toMatchObject({ reason: "landed", published: true, pullRequest: { state: "merged" } });
  expect(loopOf(after, "stuck")).toMatchObject({ reason: "proposed", pullRequest: { number: 4 } });
  const ready = await get("/pulls/4");
  expect(ready).toMatchObject({
    draft: false,
    title: "stuck: Make stuck.txt.",
    body: expect.not.stringContaining("has not passed"),
  });
  expect(await get(`/statuses/${loopOf(after, "stuck").head}`)).toMatchObject([{ status: "success" }]);
  expect(loopOf(after, "next")).toMatchObject({ reason: "proposed", passesUsed: 1 });
  const moved = loopOf(after, "next").pullRequest.number;
  expect(await get(`/pulls/${moved}`)).toMatchObject({ state: "open", base: { ref: "main" } });
  await team.filesOf(moved).toEqual(["next.txt"]);
  expect(clone().git("log", "origin/main")).toContain("cc @");
  expect(await get(`/issues/${bystander}`)).toMatchObject({ state: "open" });
  expect(await get(`/issues/${bystander}/timeline`)).toBeNull();

  expect(yard.log("fix", 1)).toContain("LOOPYARD_PASS=1");
  const holders = () => execFileSync("grep", ["-rlF", world.token, yard.home, yard.repo.dir]).toString();
  expect(holders).toThrow(expect.objectContaining({ status: 1 }));
  expect((await yard.cli("clean")).stdout).toContain("Cleaned 1 run");
});
