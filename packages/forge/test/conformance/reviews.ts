import { expect, test } from "vitest";
import { ensureComment, trustedDiscussion } from "../../src/index.ts";
import { pullFrom, range, type Start } from "./helpers.ts";

export function reviewTests(start: Start): void {
  test("they come whole and in order, with their lines, and without those not yet submitted", async () => {
    const { world, forge } = await start();
    await world.push("a");
    const { number } = await forge.createPull(pullFrom("a"));
    const onLine = { path: "a.txt", line: 1, body: "Not this." };
    await world.review("stranger", number, "pending", "Not yet.", [onLine]);
    for (const n of range(5)) await world.review("writer", number, "commented", `Remark ${n}`);
    const asked = await world.review("writer", number, "changes-requested", "Rename it.", [onLine]);

    const reviews = await forge.reviews(number);
    expect(reviews.map(({ body }) => body)).toEqual([...range(5).map((n) => `Remark ${n}`), "Rename it."]);
    const last = {
      id: `${asked}`,
      author: "writer",
      state: "changes-requested",
      dismissed: false,
      comments: [onLine],
    };
    expect(reviews.at(-1)).toMatchObject(last);
    expect(reviews.at(-1).url).toContain(world.spec.repo);

    // A second request from one person does not withdraw the first.
    const again = await world.review("writer", number, "changes-requested", "And test it.");
    await world.dismiss(number, again);
    await world.review("writer", number, "approved", "Good.");
    const standing = (await forge.reviews(number)).slice(5).filter(({ dismissed }) => !dismissed);
    expect(standing.map(({ state, body }) => [state, body])).toEqual([
      ["changes-requested", "Rename it."],
      ["approved", "Good."],
    ]);
  });

  test("a stranger's words are left behind, even in a writer's thread, and so are Loopyard's own", async () => {
    const { world, forge, writer, stranger } = await start();
    await world.push("a");
    const { number } = await forge.createPull(pullFrom("a"));
    const onLine = (body) => ({ path: "a.txt", line: 1, body });
    const review = await world.review("writer", number, "changes-requested", "Rename it.", [onLine("Here.")]);
    await world.reply("stranger", number, review, onLine("UNTRUSTED reply"));
    await world.reply("writer", number, review, onLine("@loopyard and here"));
    await world.review("stranger", number, "changes-requested", "UNTRUSTED review", [onLine("UNTRUSTED line")]);
    await stranger.createComment(number, "@loopyard UNTRUSTED comment");
    await writer.createComment(number, "@loopyard please");
    // The token may be a person's own, so its login does not tell whose words these are.
    await ensureComment(forge, number, { key: "rounds", body: "Mention @loopyard to ask for more." });
    await forge.createComment(number, "@loopyard from the token's owner");

    expect(JSON.stringify(await forge.reviews(number))).toContain("UNTRUSTED reply");
    const { reviews, comments } = await trustedDiscussion(forge, number);
    expect(JSON.stringify([reviews, comments])).not.toContain("UNTRUSTED");
    expect(reviews).toMatchObject([
      { state: "changes-requested", comments: [onLine("Here.")] },
      { state: "commented", author: "writer", comments: [onLine("@loopyard and here")] },
    ]);
    expect(reviews[1].id).not.toBe(reviews[0].id);
    expect(comments.map(({ body }) => body)).toEqual(["@loopyard please", "@loopyard from the token's owner"]);
  });
}
