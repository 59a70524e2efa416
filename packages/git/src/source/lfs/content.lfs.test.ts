import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { commitFiles, newProject, newRepo, otherUser, serve, sh } from "../../../test/helpers.ts";
import { namesUnder, SOURCE_KINDS, sourceOf, useOnlyConfig } from "../../../test/sources.ts";
import { fetchLfsFor, mirrorRefs, publish, type Repo, takeIn } from "../../index.ts";
import { writeBlob } from "../../repo/objects.ts";

const PUBLISHED = { kind: "published" };
const USE_LFS = "git lfs install --local --skip-repo >/dev/null; echo '*.bin filter=lfs -text' > .gitattributes";

const sha256 = (content: string) => createHash("sha256").update(content).digest("hex");
const pointerTo = (content: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(content)}\nsize ${content.length}\n`;
const stored = (content: string) => sha256(content).replace(/^(..)(..)/, "objects/$1/$2/$1$2");

async function contentsOf(repo: Repo) {
  const names = await namesUnder(repo, "refs/lfs/");
  const contents = names.map((name) => sh(repo.dir, `git cat-file blob refs/lfs/${name}`));
  expect(contents.map(sha256)).toEqual(names);
  return contents.sort();
}

/** The project has big.bin in LFS, whose content was "old" and is "big". */
async function newLfsProject(prepare = ":") {
  useOnlyConfig();
  const project = await newProject();
  const { root, repo, user } = project;
  user(`${prepare}; ${USE_LFS}; for text in old big; do printf $text > big.bin; git add .; git commit -qm Big; done`);
  const take = (location = root) => takeIn(repo, location, "trunk", "refs/upstream/branch");
  /** Starts a run, in which an agent commits new.bin. */
  const land = async (location = root, files = {}) => {
    const base = await take(location);
    const commit = await commitFiles(repo, base, { "new.bin": pointerTo("new"), ...files });
    await repo.updateRefs([
      { ref: "refs/upstream/base", to: base },
      { ref: `refs/lfs/${sha256("new")}`, to: await writeBlob(repo.place, "new") },
      { ref: "refs/heads/loopyard/run/loop", to: commit },
    ]);
    return { ...project.offer, commit };
  };
  return { ...project, take, land };
}

describe.each(SOURCE_KINDS)("from %s", (kind) => {
  test("the tip's LFS content is taken in, and again when the user commits more", async () => {
    const { root, user, repo } = await newLfsProject();
    const take = await sourceOf(kind, root, repo);
    await take();
    expect(await contentsOf(repo)).toEqual(["big"]);
    user("mkdir 'a b'; printf more > 'a b/more.bin'; touch empty.bin; git add .; git commit -qm More");
    await take();
    expect(await contentsOf(repo)).toEqual(["big", "more"]);
  });
});

test("content is found under lfs.storage, and in a submodule's own store", async () => {
  const { user, repo, take } = await newLfsProject("git config lfs.storage ../../elsewhere");
  user(`git init -q lib; (cd lib; ${USE_LFS}; printf inner > in.bin; git add .; git commit -qm In)
    git submodule -q add ./lib; git submodule -q absorbgitdirs; git commit -qm Lib; test -f ../elsewhere/${stored("big")}`);
  await take();
  expect(await contentsOf(repo)).toEqual(["big", "inner"]);
});

test("what a clone lacks or has damaged is fetched from its remote, with no change to the clone", async () => {
  const { root, user, repo, take } = await newLfsProject();
  user(`printf two > two.bin; git add .; git commit -qm Two; git clone -q -o forge "file://$PWD" ../clone; cd ../clone
    git config lfs.fetchexclude '*'; mkdir -p $(dirname .git/lfs/${stored("big")}); printf bad > .git/lfs/${stored("big")}`);
  const files = "cd ../clone; find .git -type f | sort | xargs cksum";
  const before = user(files);
  await take(join(root, "../clone"));
  expect([await contentsOf(repo), user(files)]).toEqual([["big", "two"], before]);
});

test.each(["rm", "printf bad >"])("after `%s` of the only copy, the refusal says what to run", async (harm) => {
  const { root, user, repo, take } = await newLfsProject();
  user(`chmod u+w .git/lfs/${stored("big")}; ${harm} .git/lfs/${stored("big")}`);
  const refusal = (pattern: RegExp) => ({ name: "InputError", message: expect.stringMatching(pattern) });
  await expect(take()).rejects.toMatchObject(refusal(/big\.bin is missing.* lfs fetch /s));
  await expect(take(`file://${root}`)).rejects.toMatchObject(refusal(/big\.bin is missing.*git lfs push --all/s));
  expect(await contentsOf(repo)).toEqual([]);
});

test("a pointer needs content only while it has filter=lfs, and never one that has landed", async () => {
  const { root, user, repo, offer } = await newProject();
  const take = (landed?: string) => takeIn(repo, root, "trunk", "refs/upstream/branch", landed);
  user(`echo '*.bin filter=lfs' > .gitattributes; printf '${pointerTo("absent")}' > fixture.txt; echo plain > plain.bin
    git add .; git commit -qm Attributes`);
  useOnlyConfig();
  const landed = await commitFiles(repo, await take(), { "made-up.bin": pointerTo("made up") });
  await publish(repo, root, { ...offer, commit: landed });
  user("git commit -q --allow-empty -m Later");
  expect(await take(landed)).toBe(user("git rev-parse HEAD"));

  user("git rm -q made-up.bin; echo '*.txt filter=lfs' >> .gitattributes; git commit -qam Wider");
  await expect(take(landed)).rejects.toThrow("fixture.txt is missing");
});

test("a fast-forward leaves real content and a clean status, and runs no hook or filter of the repository", async () => {
  const { root, user, repo, land } = await newLfsProject();
  const offer = await land(root, {
    ".gitattributes": "*.bin filter=lfs -text\n*.dat filter=own\n",
    "x.dat": "x",
    "made-up.bin": pointerTo("made up"),
  });
  user(`git config filter.own.smudge 'touch ../ran; cat'; git config filter.own.required true
    rm -r .git/hooks; mkdir .git/hooks; printf '#!/bin/sh\ntouch ../ran' > .git/hooks/post-merge; chmod +x .git/hooks/*`);
  expect(await publish(repo, root, offer)).toEqual(PUBLISHED);
  expect([existsSync(join(root, "../ran")), user("ls .git/hooks")]).toEqual([false, "post-merge"]);
  expect(user("git config --remove-section filter.own; git status --short; cat new.bin x.dat")).toBe("newx");
  expect(user("git show HEAD:new.bin")).toBe(pointerTo("new").trim());
});

test.each(["755", "700"])(
  "a loop's branch brings its content, as the owner's (in a folder of mode %s)",
  async (mode) => {
    const { root, user, repo, land } = await newLfsProject("git config lfs.storage ../store; echo /store > .gitignore");
    await land();
    user(`chown -R ${otherUser.uid} .; chmod ${mode} ..`);
    await mirrorRefs(repo, root, ["refs/heads/loopyard/run/loop"]);
    expect(user(`cat store/${stored("new")}; find . ! -user ${otherUser.uid}`)).toBe("new");
  },
);

test("a URL gets the content before the branch, wherever an agent's .lfsconfig points", async () => {
  const { root, user, repo, land } = await newLfsProject();
  user("git clone -q --bare . ../forge.git; cp -r .git/lfs ../forge.git; git init -q --bare ../other.git");
  const forge = join(root, "../forge.git");
  const offer = await land(`file://${forge}`, { ".lfsconfig": `[lfs]\nurl = file://${join(root, "../other.git")}\n` });
  sh(forge, `printf '#!/bin/sh\ntest -f lfs/${stored("new")}' > hooks/pre-receive; chmod +x hooks/pre-receive`);
  expect(await publish(repo, `file://${forge}`, offer)).toEqual(PUBLISHED);
  expect(user(`cat ../forge.git/lfs/${stored("new")}; find ../other.git -name lfs`)).toBe("new");
});

/** A server of the LFS batch API. Gives its objects, by sha256, and a .lfsconfig that names it. */
async function serveLfs(...contents: string[]) {
  const objects = new Map(contents.map((content) => [sha256(content), content]));
  const server = createServer(async (request, response) => {
    const [name, body] = [basename(request.url), await text(request)];
    if (request.method === "PUT") objects.set(name, body);
    if (request.method !== "POST") return void response.end(objects.get(name));
    if (name !== "batch") return void response.writeHead(404).end();
    const { operation, objects: asked } = JSON.parse(body);
    const actions = (oid: string) => ({ [operation]: { href: `http://${request.headers.host}/${oid}` } });
    response.setHeader("content-type", "application/vnd.git-lfs+json");
    response.end(JSON.stringify({ objects: asked.map((each) => ({ ...each, actions: actions(each.oid) })) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { objects, lfsconfig: `[lfs]\nurl = http://127.0.0.1:${(server.address() as AddressInfo).port}\n` };
}

test("the server that .lfsconfig names gives and gets content, and the branch stays if it is down", async () => {
  const { objects, lfsconfig } = await serveLfs("big");
  const { root, user, repo, land } = await newLfsProject(`printf '${lfsconfig}' > .lfsconfig`);
  user("git clone -q --bare . ../forge.git");
  const url = `file://${join(root, "../forge.git")}`;
  const offer = await land(url);
  expect(await contentsOf(repo)).toEqual(["big", "new"]);

  useOnlyConfig(`[lfs]\nurl = file://${root}/gone\n`);
  await expect(publish(repo, url, offer)).rejects.toThrow("git lfs failed");
  expect(user("git -C ../forge.git rev-parse trunk")).toBe(user("git rev-parse trunk"));
  useOnlyConfig();
  expect(await publish(repo, url, offer)).toEqual(PUBLISHED);
  expect([...objects.values()]).toEqual(["big", "new"]);
});

test("a pull fetches only the content that the user lacks", async () => {
  const { root, user, repo, land } = await newLfsProject();
  const offer = await land(root, { "made-up.bin": pointerTo("made up") });
  const [{ remote }, copy] = [await serve(repo), await newRepo()];
  await copy.fetch(remote, ["refs/heads/*:refs/heads/*", "refs/upstream/base:refs/upstream/base"]);
  await fetchLfsFor(root, copy, remote);
  expect(await contentsOf(copy)).toEqual(["new"]);
  expect(await publish(copy, root, offer)).toEqual(PUBLISHED);
  expect(user("cat new.bin")).toBe("new");
});
