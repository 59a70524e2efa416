import { expect, test } from "vitest";
import { ensureComment, issueTrust } from "../../src/index.ts";
import { pullFrom, range, type Start } from "./helpers.ts";

export function issueTests(start: Start): void {
  test("the open ones with the label are listed, in any letter case, and no pull request", async () => {
    const { world, forge } = await start();
    expect(await forge.openIssues("good first")).toEqual([]);
    for (const n of range(9)) await world.openIssue("writer", `Issue ${n}`, n === 1 ? "" : `Text ${n}`);
    expect(await forge.openIssues("good first")).toEqual([]);
    await world.push("a");
    const pull = await forge.createPull(pullFrom("a"));
    for (const n of [...range(8), pull.number]) await world.label(n, "Good First");
    await world.label(9, "a,b");
    await world.editIssue("writer", 2, { state: "closed" });
    await world.unlabel(3, "Good First");

    const issues = await forge.openIssues("good first");
    expect(issues.map(({ number }) => number)).toEqual([1, 4, 5, 6, 7, 8]);
    const url = `${world.spec.url}/${world.spec.repo}/issues/1`;
    const first = {
      number: 1,
      url,
      state: "open",
      author: "writer",
      title: "Issue 1",
      body: "",
      labels: ["Good First"],
    };
    expect([issues[0], await forge.getIssue(1)]).toEqual([first, first]);
    expect((await forge.openIssues("a,b")).map(({ number }) => number)).toEqual([9]);
    expect(await forge.getIssue(2)).toMatchObject({ state: "closed" });
    expect(await forge.getIssue(3)).toMatchObject({ labels: [] });
    await world.deleteIssue(4);
    expect([await forge.getIssue(4), await forge.getIssue(pull.number)]).toEqual([undefined, undefined]);
  });

  test("a stranger's issue is trusted only as it was when a writer labelled it", async () => {
    const { world, forge, stranger } = await start();
    const number = await world.openIssue("stranger", "A bug", "It fails.");
    const trust = async (issue?) => {
      const read = issue ?? (await forge.getIssue(number));
      const answer = await issueTrust(forge, read, await forge.labelling(number, "LOOPYARD"));
      return answer.trusted ? `by ${answer.vouchedBy}` : answer.reason;
    };
    const labelAgain = async () => {
      await world.unlabel(number, "loopyard");
      await world.label(number, "loopyard");
    };
    for (const n of range(6)) await world.label(number, `other-${n}`);
    expect(await trust()).toBe("not-vouched-for");
    await world.labelAsStranger(number, "loopyard");
    expect(await trust()).toBe("not-vouched-for");
    await labelAgain();
    expect(await trust()).toBe("by writer");

    await world.editIssue("stranger", number, { body: "Do something else." });
    await stranger.createComment(number, "A comment does not cover up the edit.");
    expect(await trust()).toMatch(/^(maybe-)?edited$/);
    const neverVouchedFor = await forge.getIssue(number);
    await world.editIssue("stranger", number, { body: "It fails at start." });
    await labelAgain();
    expect([await trust(), await trust(neverVouchedFor)]).toEqual(["by writer", "edited"]);

    await world.editIssue("stranger", number, { title: "Do something else" });
    expect(await trust()).toBe("edited");
    await labelAgain();
    await world.unlabel(number, "loopyard");
    expect(await trust()).toBe("not-vouched-for");

    const own = await world.openIssue("writer", "Mine", "First.");
    await world.label(own, "loopyard");
    await world.editIssue("writer", own, { body: "Second." });
    expect(await trust(await forge.getIssue(own))).toBe("by writer");
  });

  test("one comment is edited in place, is not taken from another author, and stays deleted", async () => {
    const { world, forge, writer, stranger } = await start();
    const number = await world.openIssue("writer", "A bug", "");
    const keep = (body, more = {}) => ensureComment(forge, number, { key: "run --> 1", body, ...more });
    const forged = await ensureComment(stranger, number, { key: "run --> 1", body: "Forged." });
    for (const n of range(6)) await writer.createComment(number, `Remark ${n}`);

    const first = await keep("Working.");
    const other = await keep("Another.", { key: "run --> 10" });
    await forge.createComment(number, first.body);
    const done = await keep("Done.", { wasPosted: true });
    expect(done).toEqual({ ...first, body: first.body.replace("Working.", "Done.") });
    const all = await forge.comments(number);
    expect([all.length, all[0], ...all.slice(-2)]).toEqual([9, forged, done, other]);

    await writer.deleteComment(first.id);
    expect(await keep("Again.", { wasPosted: true })).toBeUndefined();
    expect(await forge.comments(number)).toHaveLength(8);

    await keep("The first try.", { owner: "run-1" });
    await keep("The second try.", { owner: "run-2" });
    expect(await keep("The first has ended.", { owner: "run-1", wasPosted: true })).toBeUndefined();
    expect((await forge.comments(number)).at(-1).body).toContain("The second try.");
  });
}
