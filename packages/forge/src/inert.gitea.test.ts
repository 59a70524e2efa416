import { expect, test } from "vitest";
import { soon } from "../test/conformance/helpers.ts";
import { signIn } from "../test/gitea/pages.ts";
import { giteaWorld } from "../test/gitea/world.ts";
import { hostileTexts } from "../test/hostile-texts.ts";
import { ensureComment, inertBlock, inertSpan, inertTitle, openForge } from "./index.ts";

const tagsIn = (html: string) => [...html.matchAll(/<(\w+)/g)].map(([, name]) => name).join(" ");

test("Gitea shows any text with the markup of a harmless one", async () => {
  const { spec, token, openIssue } = await giteaWorld();
  await openIssue("writer", "A bug", "");
  const render = async (Text: string) => {
    const headers = { authorization: `token ${token}`, "content-type": "application/json" };
    const body = JSON.stringify({ Text, Mode: "comment", Context: `/${spec.repo}` });
    return (await fetch(`${spec.url}/api/v1/repos/${spec.repo}/markup`, { method: "POST", headers, body })).text();
  };
  const page = (text, span, block) =>
    render(`It said ${span(text)} here.\n\n| a | b |\n| - | - |\n| ${span(text)} | c |${block(text)}**The end**`);
  const markup = async (text) => tagsIn(await page(text, inertSpan, inertBlock));
  const harmless = await markup("harmless");
  expect(harmless).toMatch(/^p code table .* td code td .*pre code p strong$/);
  for (const text of hostileTexts(`${spec.url}/${spec.repo}/issues/1`)) expect(await markup(text), text).toBe(harmless);
  expect(await render("@writer fixes #1")).toMatch(/<a [^>]*>@writer<\/a>.*class="ref-issue"/s);
});

test("a squash of it mentions nobody and closes nothing, where code formatting alone would", async () => {
  const world = await giteaWorld();
  const { spec, token, api } = world;
  const forge = openForge(spec, { token });
  for (const title of ["Not to be closed", "The control"]) await world.openIssue("stranger", title, "");
  const texts = hostileTexts(`${spec.url}/${spec.repo}/issues/1`);
  const squash = async (branch, title, body) => {
    await world.push(branch);
    const { number } = await forge.createPull({ branch, base: "main", title, body, draft: false });
    await ensureComment(forge, number, { key: "notes", body });
    const merge = { Do: "squash", MergeTitleField: title, MergeMessageField: body };
    await soon(() => api("writer", "POST", `/pulls/${number}/merge`, merge)).toBeUndefined();
    return number;
  };
  const title = inertTitle("Fixes #1 for @writer `code` :tada: https://example.com");
  const inert = await squash("a", title, texts.map((text) => inertSpan(text) + inertBlock(text)).join(""));
  const control = await squash("b", "Plain", "@writer\n\n```\nFixes #2\n```");

  await soon(async () => (await forge.getIssue(2)).state).toBe("closed");
  expect((await forge.getIssue(1)).state).toBe("open");
  expect(await api("writer", "GET", "/issues/1/timeline")).toEqual(null);
  const mentioning = await api("writer", "GET", "/issues?state=all&mentioned_by=writer");
  expect(mentioning.map(({ number }) => number)).toEqual([control]);

  const page = await (await signIn(spec.url, "writer"))(`/${spec.repo}/pulls/${inert}`);
  const [, heading] = /<h1[^>]*>(.*?)<span class="index">/s.exec(page);
  expect([tagsIn(heading), heading.trim()]).toEqual(["", title.replaceAll("'", "&#39;")]);
});
