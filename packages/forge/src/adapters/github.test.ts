import { describe, expect, test } from "vitest";
import { conformance } from "../../test/conformance/index.ts";
import { faultyProxy } from "../../test/faulty-proxy.ts";
import { descriptions } from "../../test/github/description.ts";
import { ALL_PERMISSIONS } from "../../test/github/state.ts";
import { gitHubWorld } from "../../test/github/world.ts";
import { openForge } from "../index.ts";

conformance(gitHubWorld);

describe("GitHub alone", () => {
  async function start() {
    const world = await gitHubWorld();
    return { world, state: world.state, forge: openForge(world.spec, { token: world.tokens.bot }) };
  }

  test("a look that finds nothing new is answered with 304s, and a list that grows past a full page is seen to", async () => {
    const { world, state, forge } = await start();
    state.pageSize = 100;
    const { number } = state.addIssue("writer", "Busy", "");
    for (let n = 0; n < 100; n++) state.addComment(number, "writer", `Remark ${n}`);
    const look = async () => [await forge.getIssue(number), await forge.comments(number)];
    const first = await look();
    world.statuses.length = 0;
    expect(await look()).toEqual(first);
    expect(new Set(world.statuses)).toEqual(new Set([304]));

    state.addComment(number, "writer", "The first of a new page");
    expect(await forge.comments(number)).toHaveLength(101);
  });

  test("other apps' checks and a workflow that never began are red, but not a replaced run or a fork's", async () => {
    const { world, state, forge } = await start();
    const { commit } = await world.runJob("failure", ["boom", "##[error]Exit code 1.", "Cleaning up"]);
    const [run] = state.runs;
    const another = (more) => state.runs.push({ ...run, id: state.id(), ...more });
    another({ workflow_id: 2, name: "replaced" });
    another({ workflow_id: 2, name: "replaced", conclusion: "success", jobs: [] });
    another({ workflow_id: 3, name: "fork", head_repository: { id: 2 } });
    another({ workflow_id: 4, name: "broken", conclusion: "startup_failure", jobs: [] });
    const output = { title: "Coverage fell", summary: "By 3%." };
    state.checks.push({
      id: 1,
      head_sha: commit,
      name: "cover",
      conclusion: "failure",
      app: { slug: "cover" },
      output,
    });

    const jobs = await forge.failedJobs(commit);
    expect(jobs.map(({ name }) => name)).toEqual(["cover", "ci / test", "broken"]);
    expect(jobs[0].description).toBe("Coverage fell\nBy 3%.");
    expect(await forge.jobLog(jobs[1])).toBe("boom\n##[error]Exit code 1.");
    await using firewall = await faultyProxy(world.spec.url);
    await using storage = await faultyProxy(world.spec.url);
    storage.intercept(() => "drop");
    firewall.intercept(() => ({ status: 302, headers: { location: `${storage.url}/log` } }));
    const walled = openForge({ ...world.spec, url: firewall.url }, { token: world.tokens.bot });
    expect([await walled.jobLog(jobs[1]), storage.calls.length]).toEqual([undefined, 1]);
    run.jobs[0].log = undefined;
    expect(await forge.jobLog(jobs[1])).toBeUndefined();

    const token = state.newToken(
      "bot",
      ALL_PERMISSIONS.filter((each) => each !== "checks"),
    );
    expect(await openForge(world.spec, { token }).failedJobs(commit)).toEqual(jobs.slice(1));
  });

  test("each missing permission is named, and an app's token needs no user", async () => {
    const { world, state } = await start();
    const open = (...rest) => openForge(world.spec, { token: state.newToken("bot", ...rest) });
    const missing = await open([]).missingPermissions(["follow", "issues"]);
    expect(missing.map((sentence) => /"(.*)"/.exec(sentence)[1])).toEqual([
      "Contents: write",
      "Pull requests: write",
      "Commit statuses: write",
      "Actions: read",
      "Issues: write",
    ]);
    expect(await open(ALL_PERMISSIONS, true).user()).toBe("bot");
    state.settings.has_issues = false;
    expect(await open().missingPermissions(["issues"])).toEqual(["writer/app has its issues turned off."]);
  });

  test("an issue that has moved is gone, and an edit in the label's own second counts", async () => {
    const { world, state, forge } = await start();
    const issue = state.addIssue("stranger", "A bug", "");
    await world.label(issue.number, "loopyard");
    issue.lastEditedAt = issue.events[0].created_at;
    expect(await forge.labelling(issue.number, "loopyard")).toMatchObject({ by: "writer", editedSince: "yes" });
    issue.movedTo = `${state.url}/api/v3/repos/writer/other`;
    expect(await forge.getIssue(issue.number)).toBeUndefined();
  });

  test.each([
    ["RATE_LIMITED", "rate-limit"],
    ["FORBIDDEN", "forbidden"],
    ["UNPROCESSABLE", "refused"],
    [undefined, "outage"],
  ])("GraphQL's %s, which comes with status 200, is a fault of the kind %s", async (type, kind) => {
    const { world, state } = await start();
    const { number } = state.addIssue("bot", "Work", "", {
      branch: "a",
      base: "main",
      head: state.push("a"),
      draft: true,
    });
    await using proxy = await faultyProxy(world.spec.url);
    const body = JSON.stringify({ data: null, errors: [{ type, message: "No." }] });
    const reply = { status: 200, headers: { "content-type": "application/json" }, body };
    proxy.intercept(({ path }, pass) => (path === "/api/graphql" ? reply : pass()));
    const forge = openForge({ ...world.spec, url: proxy.url }, { token: world.tokens.bot });
    await expect(forge.updatePull(number, { draft: false })).rejects.toMatchObject({ kind });
  });

  test("the descriptions catch a wrong request and a wrong reply", () => {
    const [list, create] = ["GET", "POST"].map((method) => `${method} /repos/{owner}/{repo}/pulls`);
    for (const each of descriptions()) {
      const faults = (route, call) => each.requestFaults(route, { names: {}, query: {}, ...call }).join();
      expect(faults("GET /nothing", {})).toContain("no such operation");
      expect(faults(list, { query: { branch: "a" } })).toContain("branch is no parameter");
      expect(faults(list, { query: { state: "merged" } })).toContain("allowed values");
      expect(faults(create, { body: { head: "a", wip: true } })).toMatch(/wip is no field.*required property 'base'/);
      const reply = (fields) => each.replyFaults(create, 201, each.completed(create, 201, fields)).join();
      expect([reply({}), reply({ state: "merged" }), reply({ head: { sha: 1 } })]).toEqual([
        "",
        expect.stringContaining("state"),
        expect.stringContaining("head/sha"),
      ]);
      expect(each.replyFaults(create, 200, {})).toEqual(["200 is no reply"]);
    }
  });
});
