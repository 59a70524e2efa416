import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopOf, shell } from "../support/index.ts";
import { startTeam } from "./team.ts";

const loops = [{ name: "issue", plan: { issues: "loopyard" }, agent: shell("echo mended > a.txt"), checks: ["true"] }];
const WRITES = [
  /^POST .*\/1\/comments$/,
  /^POST .*git-receive-pack$/,
  /^POST .*\/statuses\//,
  /^POST .*\/pulls$/,
  /^PATCH .*\/comments\//,
];

async function startWithIssue(manifest = {}) {
  const team = await startTeam({ loops, ...manifest });
  await team.world.label(await team.world.openIssue("writer", "A fault", ""), "loopyard");
  return team;
}

test("a kill after each kind of write leaves one pull request and one comment", async () => {
  await using team = await startWithIssue({ byUrl: true });
  const { yard, proxy, get } = team;
  const due = new Set(WRITES);
  proxy.intercept(async ({ method, path }, pass) => {
    const reply = await pass();
    const write = [...due].find((pattern) => pattern.test(`${method} ${path}`));
    if (!write || reply.status >= 300) return reply;
    due.delete(write);
    process.kill(yard.controller().pid, "SIGKILL");
    return "drop";
  });
  const { run, code } = await yard.run();
  expect([code, [...due]]).toEqual([0, []]);
  expect(loopOf(run, "issue-1")).toMatchObject({ reason: "proposed", passesUsed: 1, pullRequest: { number: 2 } });
  expect(await get("/pulls?state=all")).toMatchObject([{ number: 2, head: { sha: loopOf(run, "issue-1").head } }]);
  expect(await team.ownComments(1)).toEqual([expect.stringContaining("is #2")]);
  // Only the forge has the work, and only this command has the token.
  expect((await yard.cli("clean")).stdout).toContain("Cleaned 1 run");
});

test("a foreign branch or a refusal stops the loop, a rate limit is waited out, and an outage or a 401 pauses the run", async () => {
  await using team = await startWithIssue({ providerWait: "5s" });
  const { yard, proxy, world, get, clone } = team;
  const answer = (pattern: RegExp, reply) =>
    proxy.intercept(({ method, path }, pass) => (pattern.test(`${method} ${path}`) ? reply() : pass()));
  const untilPaused = async (text: string) =>
    expect((await yard.until(({ pause }) => pause)).pause.message).toContain(text);

  const branch = "loopyard/yard-1/issue-1";
  let theirs: Promise<string> | undefined;
  proxy.intercept(async (_, pass) => {
    // Any earlier, and the run would take another name.
    if (existsSync(join(yard.home, "runs", "yard-1"))) theirs ??= world.push(branch, { file: "theirs.txt" });
    await theirs;
    return pass();
  });
  expect((await yard.run()).run.loops).toMatchObject([
    { reason: "merge-failed", detail: expect.stringContaining("Rename or delete that branch") },
  ]);
  expect(clone().head(`origin/${branch}`)).toBe(await theirs);
  await world.deleteBranch(branch);
  // The offer has passed the gate, and waits for the forge.
  const main = team.commit("main", { "today.txt": "new\n" });

  const askedAt = [];
  answer(/statuses/, async () => {
    if (askedAt.push(Date.now()) === 1) return { status: 429, headers: { "retry-after": "3" } };
    await running.untilOutput(/rate limit/);
    return { status: 502 };
  });
  const running = yard.startRun("--continue");
  await untilPaused("is failing (HTTP 502");
  expect(askedAt[1] - askedAt[0]).toBeGreaterThanOrEqual(3_000);

  answer(/statuses/, () => ({ status: 401 }));
  await yard.cli("resume", "--all");
  await untilPaused("does not accept the token");

  answer(/^POST .*\/pulls$/, () => ({ status: 422, body: '{"message": "Not today"}' }));
  const token = await world.tokenWith(["all"]);
  await yard.start(["resume", "--all"], { env: { LOOPYARD_FORGE_TOKEN: token } }).ended;
  const { run } = await running.result();
  expect(loopOf(run, "issue-1")).toMatchObject({
    reason: "merge-failed",
    detail: expect.stringContaining("Not today"),
  });
  expect(await team.ownComments(1)).toEqual([expect.stringContaining("Not today")]);

  proxy.intercept();
  expect((await yard.run("--continue")).run.loops).toMatchObject([{ reason: "proposed", passesUsed: 1 }]);
  expect(await get("/pulls?state=all")).toMatchObject([{ body: expect.stringContaining(`at ${main}`) }]);
  expect(clone().files(`origin/${branch}`)).toEqual(["a.txt", "loopyard.yaml", "today.txt"]);
  expect(await yard.cli("run")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Taken by an earlier run: #1\.[\s\S]*no run was started.*yard-1 left open: #2/),
  });
});
