import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { commitFiles, newProject, newRepo, serve } from "../../test/helpers.ts";
import { pushBranches } from "../index.ts";

test("a large pack is pushed, and fetched by many loops at once", async () => {
  const [yard, first, second] = [await newRepo(), await newRepo(), await newRepo()];
  const { remote, requests } = await serve(yard);
  const commit = await commitFiles(first, undefined, { big: randomBytes(3e6).toString("base64") });
  await first.push(remote, [`${commit}:refs/heads/trunk`]);
  expect(requests.some(({ chunked }) => chunked)).toBe(true);
  await Promise.all(Array.from({ length: 8 }, () => second.fetch(remote, [`+${commit}:refs/held`])));
  expect(await second.resolve("refs/held")).toBe(commit);
});

test("a push that names one forbidden ref stores nothing", async () => {
  const [yard, worker] = [await newRepo(), await newRepo()];
  const { remote } = await serve(yard);
  const commit = await commitFiles(worker, undefined, { a: "a" });
  await expect(worker.push(remote, [`${commit}:refs/heads/trunk`, `${commit}:refs/heads/main`])).rejects.toThrow(
    "may not be pushed",
  );
  expect(await yard.has(commit)).toBe(false);
});

test("passes' refs can be fetched", async () => {
  const [yard, worker] = [await newRepo(), await newRepo()];
  const to = await commitFiles(yard, undefined, { a: "a" });
  await yard.updateRefs([{ ref: "refs/loopyard/run/loop/pass-1", to }]);
  await worker.fetch((await serve(yard)).remote, ["refs/loopyard/*:refs/loopyard/*"]);
  expect(await worker.resolve("refs/loopyard/run/loop/pass-1")).toBe(to);
});

test("a laptop sends its branch, rewritten or not, and a wrong token is not repeated", async () => {
  const { root, user } = await newProject();
  const copy = await newRepo();
  const { remote } = await serve(copy);
  await pushBranches(root, ["trunk"], remote);
  user("git commit -q --amend -m Again");
  await pushBranches(root, ["trunk"], remote);
  expect(await copy.resolve("trunk")).toBe(user("git rev-parse HEAD"));
  const refusal = await pushBranches(root, ["trunk"], { ...remote, token: "wrong-token" }).catch((error) => error);
  expect(refusal.kind).toBe("credentials");
  expect(`${refusal.stack}${JSON.stringify(refusal)}`).not.toContain("wrong-token");
});
