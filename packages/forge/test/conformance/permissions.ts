import { expect, test } from "vitest";
import { kindOf, type Start } from "./helpers.ts";

export function permissionTests(start: Start): void {
  const ALL = ["pulls", "follow", "issues"];

  test("each lack is found, and looking changes nothing", async () => {
    const { world, forge, stranger, as } = await start();
    expect(await forge.missingPermissions(ALL)).toEqual([]);
    for (const use of ALL) {
      const missing = await as(await world.tokenUnfitFor(use)).missingPermissions([use]);
      expect(missing, use).toEqual([expect.stringMatching(/^The token may not .* It needs the (scope|permission) /)]);
    }
    expect(await as(await world.tokenUnfitFor("issues")).missingPermissions(["pulls"])).toEqual([]);
    expect((await stranger.missingPermissions(["pulls"]))[0]).toContain("may not push");
    expect(await as(world.tokens.bot, { repo: "writer/none" }).missingPermissions(ALL)).toEqual([
      expect.stringContaining("has no repository writer/none"),
    ]);
    expect(await kindOf(as("a-token-that-was-revoked").missingPermissions(ALL))).toBe("unauthorized");
    expect(await world.openIssue("writer", "The first", "")).toBe(1);
    await world.archive();
    expect(await forge.missingPermissions(ALL)).toEqual([expect.stringContaining("is archived")]);
  });

  test("who may write is known, and losing the repository is not taken for an answer", async () => {
    const { world, forge } = await start();
    expect(await forge.user()).toBe("bot");
    const logins = ["writer", "WRITER", "bot", "stranger", "nobody", "ci[bot]", "../writer", ""];
    const answers = await Promise.all(logins.map((login) => forge.mayWrite(login)));
    expect(logins.filter((_, at) => answers[at])).toEqual(["writer", "WRITER", "bot"]);
    const number = await world.openIssue("writer", "A bug", "");
    await world.removeBot();
    const calls = [forge.mayWrite("writer"), forge.getIssue(number), forge.openIssues("loopyard")];
    expect(await Promise.all(calls.map(kindOf))).toEqual(["not-found", "not-found", "not-found"]);
  });
}
