import { inspect } from "node:util";
import { expect, test } from "vitest";
import { ensureComment, ensurePull } from "../../src/index.ts";
import { faultyProxy } from "../faulty-proxy.ts";
import { kindOf, pullFrom, range, type Start } from "./helpers.ts";

export function faultTests(start: Start): void {
  test("a kill before or after any request leaves one pull request and one comment", async () => {
    const { world, forge, as } = await start();
    await using proxy = await faultyProxy(world.spec.url);
    let hasFinished = false;
    let cut = 0;
    for (; !hasFinished; cut++) {
      const branch = `cut-${cut}`;
      await world.push(branch);
      const work = async (body) => {
        const restarted = as(world.tokens.bot, { url: proxy.url });
        const pull = await ensurePull(restarted, pullFrom(branch, { body }));
        await ensureComment(restarted, pull.number, { key: "progress", body });
        return pull;
      };
      // Only a write can leave anything behind, so a kill at a read is the same as one at the write next to it.
      let moment = 0;
      proxy.intercept(async ({ method }, pass) => {
        if (method === "GET") return pass();
        if (moment++ === cut) return "drop";
        const reply = await pass();
        return moment++ === cut ? "drop" : reply;
      });
      const outcome = await kindOf(work("First try."));
      hasFinished = outcome === "no fault";
      expect(["outage", "no fault"]).toContain(outcome);
      proxy.intercept();

      const pull = await work("Second try.");
      expect(pull).toMatchObject({ number: cut + 1, body: "Second try." });
      expect(await forge.comments(pull.number)).toMatchObject([{ body: expect.stringMatching(/Second try\.$/) }]);
      proxy.calls.length = 0;
      await work("Second try.");
      expect(proxy.calls.filter(({ method }) => method !== "GET")).toEqual([]);
    }
    expect(cut).toBe(5);
  });

  test("a request that is carried out late, and what a person did meanwhile, are both respected", async () => {
    const { world, forge, writer, as } = await start();
    await using proxy = await faultyProxy(world.spec.url);
    await world.push("a");
    proxy.intercept(async ({ method }, pass) => {
      if (method === "POST") await pass();
      return pass();
    });
    const { number } = await ensurePull(as(world.tokens.bot, { url: proxy.url }), pullFrom("a"));
    expect(number).toBe(1);

    await writer.updatePull(number, { state: "closed" });
    expect(await ensurePull(forge, pullFrom("a"))).toMatchObject({ number, state: "closed" });
    for (const _ of range(2))
      expect(await ensurePull(forge, pullFrom("a"), { former: [number] })).toMatchObject({
        number: 2,
        state: "open",
      });

    await world.push("b");
    await writer.createPull(pullFrom("b", { body: "My own words." }));
    expect(await ensurePull(forge, pullFrom("b"))).toMatchObject({ author: "writer", body: "My own words." });
  });

  test("every call sorts a fault into its kind, makes no second try, and shows no token", async () => {
    const { world, as } = await start();
    const token = world.tokens.bot;
    await using proxy = await faultyProxy(world.spec.url);
    const commit = "a".repeat(40);
    const calls = {
      user: [],
      missingPermissions: [["pulls"]],
      mayWrite: ["writer"],
      findPull: ["a"],
      getPull: [1],
      createPull: [pullFrom("a")],
      updatePull: [1, { title: "New" }],
      reviews: [1],
      setStatus: [commit, { context: "c", state: "success", description: "" }],
      failedJobs: [commit],
      comments: [1],
      createComment: [1, "Text."],
      editComment: [1, "Text."],
      openIssues: ["loopyard"],
      getIssue: [1],
      labelling: [1, "loopyard"],
    };
    const headers = { "content-type": "application/json" };
    const body = JSON.stringify({ message: `You sent ${token}` });
    const faults = [
      ["unauthorized", { status: 401, headers, body }],
      ["rate-limit", { status: 429, headers, body }],
      ["rate-limit", { status: 403, headers: { ...headers, "retry-after": "30" }, body }],
      ["outage", { status: 502, body: `<html>${token}</html>` }],
      ["outage", { status: 200, headers: { "content-type": "text/html" }, body: `<html>Sign in ${token}</html>` }],
      ["outage", { status: 200, headers, body: '{"cut": "sho' }],
    ];
    for (const [kind, reply] of faults) {
      proxy.intercept(() => reply);
      for (const [name, values] of Object.entries(calls)) {
        proxy.calls.length = 0;
        const error = await as(token, { url: proxy.url })
          [name](...values)
          .then(
            () => ({}),
            (thrown) => thrown,
          );
        expect([error.kind, proxy.calls.length], `${name} on ${reply.status}`).toEqual([kind, 1]);
        expect(inspect(error, { depth: null, showHidden: true })).not.toContain(token);
      }
    }
  });
}
