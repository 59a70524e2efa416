import { expect, test } from "vitest";
import { kindOf, pullFrom, range, type Start, soon } from "./helpers.ts";

export function pullRequestTests(start: Start): void {
  test("a draft is opened, made ready, rewritten, follows its branch and is closed", async () => {
    const { world, forge } = await start();
    const branch = "loopyard/run-1/a";
    const head = await world.push(branch);
    expect(await forge.findPull(branch)).toBeUndefined();

    const wanted = pullFrom(branch, { draft: true, title: "Größe: 100% & <more>" });
    const { number, ...pull } = await forge.createPull(wanted);
    expect(pull).toMatchObject({ ...wanted, head, state: "open", author: "bot" });
    expect(pull.url).toMatch(new RegExp(`^${world.spec.url}/${world.spec.repo}/pulls?/${number}$`));
    expect(pull.mergeCommit).toBeUndefined();
    expect(await kindOf(forge.createPull(wanted))).toBe("refused");

    expect(await forge.updatePull(number, { title: "New" })).toMatchObject({ ...wanted, title: "New" });
    await forge.updatePull(number, { draft: false });
    expect(await forge.getPull(number)).toMatchObject({ title: "New", body: wanted.body, draft: false });
    const ready = { title: "WIP: only a title", body: "Anew." };
    expect(await forge.updatePull(number, ready)).toMatchObject({ ...ready, draft: false });
    await forge.updatePull(number, { draft: true });
    expect(await forge.getPull(number)).toMatchObject({ ...ready, draft: true });

    const next = await world.push(branch);
    await soon(async () => (await forge.getPull(number)).head).toBe(next);
    await forge.updatePull(number, { state: "closed" });
    expect(await forge.findPull(branch, Date.now())).toMatchObject({ number, state: "closed" });
  });

  test.each(["merge", "squash", "rebase"])("a stacked one moves to main after a %s of the first", async (how) => {
    const { world, forge } = await start();
    const head = await world.push("first");
    await world.push("second", { from: "first" });
    const first = await forge.createPull(pullFrom("first"));
    const second = await forge.createPull(pullFrom("second", { base: "first" }));
    const mergeCommit = await world.merge(first.number, how);

    expect(await forge.updatePull(second.number, { base: "main" })).toMatchObject(pullFrom("second"));
    await world.deleteBranch("first");
    expect(await forge.findPull("first")).toMatchObject({ state: "merged", branch: "first", head, mergeCommit });
    expect((await forge.getPull(first.number)).mergedAt).toBeGreaterThan(0);
    expect(await forge.getPull(second.number)).toMatchObject({ state: "open", base: "main" });
  });

  test("a conflict with the base shows", async () => {
    const { world, forge } = await start();
    await world.push("a");
    const { number } = await forge.createPull(pullFrom("a"));
    await soon(async () => (await forge.getPull(number)).conflicts).toBe("no");
    await world.push("main", { file: "a.txt" });
    await soon(async () => (await forge.getPull(number)).conflicts).toBe(
      world.spec.kind === "gitea" ? "unknown" : "yes",
    );
  });

  test("a branch's own is found among many, and a fork's of the same name is not", async () => {
    const { world, forge } = await start();
    await world.push("old");
    await world.push("busy");
    const { number } = await forge.createPull(pullFrom("old"));
    let last = { number };
    for (const _ of range(6))
      last = await forge.updatePull((await forge.createPull(pullFrom("busy"))).number, { state: "closed" });
    await world.pullFromFork("theirs");
    expect((await forge.findPull("old")).number).toBe(number);
    expect((await forge.findPull("busy")).number).toBe(last.number);
    expect(await forge.findPull("theirs")).toBeUndefined();
  });

  test("a missing branch and too long a description are refused, and a long title is cut", async () => {
    const { world, forge } = await start();
    await world.push("a");
    expect(await kindOf(forge.createPull(pullFrom("missing")))).toBe("refused");
    expect(await kindOf(forge.createPull(pullFrom("a", { base: "missing" })))).toBe("refused");
    expect(await kindOf(forge.createPull(pullFrom("a", { body: "x".repeat(65_537) })))).toBe("refused");
    const pull = await forge.createPull(pullFrom("a", { title: `Two\nlines ${"x".repeat(300)}`, draft: true }));
    expect(pull.title).toMatch(/^Two lines x+…$/);
    expect(await kindOf(forge.updatePull(pull.number, { base: "missing" }))).toBe("refused");
    expect(await kindOf(forge.getPull(999))).toBe("not-found");
  });
}
