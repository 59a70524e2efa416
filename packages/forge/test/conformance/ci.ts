import { expect, test } from "vitest";
import { range, type Start } from "./helpers.ts";

export function ciTests(start: Start): void {
  test("only a status whose latest result is red counts, and failing again is a new failure", async () => {
    const { world, forge } = await start();
    const [commit, other] = [await world.push("a"), await world.push("b")];
    const set = (context, state, more = {}) => forge.setStatus(commit, { context, state, description: state, ...more });
    expect(await forge.failedJobs(commit)).toEqual([]);
    await set("mended", "failure");
    for (const n of range(6)) await set(`green ${n}`, "success", { description: "🎉 long ".repeat(50) });
    await set("mended", "success");
    await set("waiting", "pending");
    await set("lint", "failure", { url: "https://ci.example.com/1" });

    const failed = await forge.failedJobs(commit);
    expect(failed).toEqual([
      { id: expect.any(String), name: "lint", description: "failure", url: "https://ci.example.com/1" },
    ]);
    expect(await forge.jobLog(failed[0])).toBeUndefined();
    expect(await forge.failedJobs(commit)).toEqual(failed);
    await set("lint", "failure");
    await forge.setStatus(other, { context: "lint", state: "failure", description: "" });
    const all = [...failed, ...(await forge.failedJobs(commit)), ...(await forge.failedJobs(other))];
    expect(new Set(all.map(({ id }) => id)).size).toBe(3);
  });

  test("a red job comes with the end of its log, as plain text and without the token", async () => {
    const { world, writer: forge } = await start();
    const noise = range(400).map((n) => `line ${n} ${"x".repeat(800)}`);
    const run = await world.runJob("failure", [
      ...noise,
      `token=${world.tokens.writer}`,
      "\u001b[31m1 test failed\u001b[0m",
    ]);
    const [job, ...others] = await forge.failedJobs(run.commit);
    expect(others).toEqual([]);
    expect(job.name).toContain("ci / test");
    expect(job.url).toContain(`${world.spec.url}/${world.spec.repo}/actions/runs/`);
    const log = await forge.jobLog(job);
    expect(log).toMatch(/x\ntoken=\[redacted\]\n1 test failed$/);
    expect(log.length).toBeLessThanOrEqual(16_000);

    await run.again("failure");
    const [second] = await forge.failedJobs(run.commit);
    expect(second.id).not.toBe(job.id);
    await run.again("cancelled");
    expect(await forge.failedJobs(run.commit)).toEqual([]);
  });
}
