import { join } from "node:path";
import { expect, test } from "vitest";
import { VERSION_HEADER } from "../../packages/core/src/index.ts";
import { outcomes, shell, startLatch, startYard, TestRepo } from "../support/index.ts";

test("a schedule outlives its server, never overlaps itself, and each run builds on the last", async () => {
  await using latch = await startLatch();
  const agent = shell(`echo night >> nights.txt; ${latch.wait("$(wc -l < nights.txt)")}`);
  const loop = { name: "tidy", prompt: "Tidy.", agent, minPasses: 1, network: [latch.host], checks: ["true"] };
  await using yard = await startYard({ manifest: { schedule: "0 6 29 2 *", loops: [loop] } });
  let env = {};
  async function serve() {
    const server = yard.start(["serve", "--port", "0"]);
    const [, url] = await server.untilOutput(/serving at (\S+)/);
    env = { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: yard.controller()?.token, LOOPYARD_HOME: join(yard.root, "laptop") };
    return server;
  }
  const remote = (...args: string[]) => yard.start(args, { env }).ended;
  const get = async (path: string) => (await yard.api(path)).json();

  const first = await serve();
  const { schedule } = JSON.parse((await remote("run", "--json")).stdout);
  expect(schedule).toMatchObject({ cron: "0 6 29 2 *", nextAt: expect.stringMatching(/-02-29T06:00/) });
  expect(await get("/runs")).toEqual([]);
  expect(await first.kill("SIGTERM")).toMatchObject({ code: 0 });
  const server = await serve();
  expect((await remote("schedules")).stdout).toContain(schedule.id);

  // A trial runs now.
  expect(await remote("run", "--passes", "2", "--detach")).toMatchObject({ code: 0 });
  await latch.reached("1");
  // A manifest's cron line cannot be quicker than a minute, but the API takes a field for seconds.
  const specRoute = await yard.api("/work/runs/yard-1/spec");
  // That route is the workers', who have to be of the version that its reply names.
  const headers = {
    authorization: `Bearer ${yard.controller()?.token}`,
    [VERSION_HEADER]: specRoute.headers.get(VERSION_HEADER),
  };
  const spec = await (await fetch(specRoute.url, { headers })).json();
  const submit = (cron: string) => yard.api("/runs", { spec: { ...spec, schedule: cron }, key: schedule.id });
  expect((await submit("at dawn")).status).toBe(400);
  expect((await submit("* * * * * *")).status).toBe(200);
  const skippedTwice = (run: string) =>
    server.untilOutput(new RegExp(`("${run}".*skipped a scheduled run.*\n[^]*){2}`));
  await skippedTwice("yard-1");
  latch.release("1");
  await latch.reached("2");
  await skippedTwice("yard-2");
  expect(await remote("schedules", "--remove", schedule.id)).toMatchObject({ code: 0 });
  expect(await get("/schedules")).toEqual([]);
  latch.release("2");

  expect(outcomes(await yard.until(({ state }) => state === "finished"))).toEqual({ tidy: "landed: accepted" });
  const [second, earlier, ...others] = await get("/runs");
  expect(others).toEqual([]);
  expect(Date.parse(second.createdAt)).toBeGreaterThanOrEqual(Date.parse(earlier.finishedAt));
  const { loops } = JSON.parse((await remote("report", "--json")).stdout);
  expect(loops[0].changes.files).toMatchObject([{ path: "nights.txt", status: "edited", insertions: 1 }]);
  const stranger = TestRepo.create(join(yard.root, "another"), { "README.md": "Another project." });
  expect(await yard.start(["pull"], { env, cwd: stranger.dir }).ended).toMatchObject({ code: 2 });
  yard.repo.commit({ "mine.txt": "Meanwhile." });
  const diverged = await remote("pull");
  expect(diverged).toMatchObject({ code: 1, stdout: expect.stringContaining("loopyard/yard-2-landed") });
  yard.repo.git("merge", "--no-edit", "loopyard/yard-2-landed");
  expect(await remote("pull")).toMatchObject({ code: 0 });
  expect(yard.repo.show("nights.txt")).toBe("night\nnight");
});

test("joining a trial from a second terminal leaves its cap in place", async () => {
  await using latch = await startLatch();
  const agent = shell(`echo more >> notes.txt; ${latch.wait("pass")}`);
  const loop = { name: "endless", prompt: "Go on.", agent, network: [latch.host], checks: ["false"] };
  await using yard = await startYard({ manifest: { loops: [loop] } });
  expect(await yard.cli("run", "--passes", "1", "--detach")).toMatchObject({ code: 0 });
  await latch.reached("pass");
  const follower = yard.startRun();
  await follower.untilOutput(/is capped by --passes/);
  latch.release("pass");
  expect(outcomes((await follower.result()).run)).toEqual({ endless: "pass-limit: accepted" });
});
