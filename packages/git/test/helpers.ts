import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { onTestFinished, vi } from "vitest";
import { Checkouts, EMPTY_TREE, Repo, removeTree, serveGit, takeIn, Worktree } from "../src/index.ts";

type Tree = Record<string, string>;

/** The user whom files are given to. Only root can give them to another. */
export const otherUser =
  process.getuid() === 0 ? { uid: 4321, gid: 4321 } : { uid: process.getuid(), gid: process.getgid() };

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "loopyard git ")));
  onTestFinished(() => removeTree(dir));
  return dir;
}

/** Runs a script as a person would, with an identity and no other config. */
export function sh(cwd: string, script: string) {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    // Else each commit starts a second git, which finds nothing to do.
    GIT_CONFIG_PARAMETERS: "'maintenance.auto=false' 'receive.autogc=false'",
    GIT_AUTHOR_NAME: "user",
    GIT_AUTHOR_EMAIL: "user@example.com",
    GIT_COMMITTER_NAME: "user",
    GIT_COMMITTER_EMAIL: "user@example.com",
  };
  return execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export function write(dir: string, files: Tree) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

export function useGlobalConfig(text: string) {
  const home = tempDir();
  write(home, { ".gitconfig": text });
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, ".gitconfig"));
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function newRepo() {
  return Repo.open(join(tempDir(), "yard.git"));
}

export async function commitFiles(repo: Repo, parent: string | undefined, files: Record<string, string | null>) {
  const edits = Object.entries(files).map(([path, content]) =>
    content === null ? { path, entry: null } : { path, content },
  );
  const tree = await repo.editTree(parent ?? EMPTY_TREE, edits);
  return repo.commit({ tree, parents: parent ? [parent] : [], message: "Change" });
}

export async function pathsOf(repo: Repo, treeish: string) {
  return (await repo.listFiles(treeish)).map(({ path }) => path);
}

export async function textOf(repo: Repo, treeish: string, path: string) {
  return (await repo.readFile(treeish, path, 1e6))?.toString();
}

export async function newWorktree(files: Tree, options = {}) {
  const repo = await newRepo();
  const base = await commitFiles(repo, undefined, files);
  const dir = tempDir();
  const worktree = await Worktree.open(new Checkouts(repo, {}), dir, options);
  const checkout = (commit = base, keep = []) => worktree.checkout(commit, { branch: "loopyard/run/loop", keep });
  await checkout();
  return { repo, base, dir, worktree, checkout, agent: (script: string) => sh(worktree.files, script) };
}

/** A user's repository on `trunk`, and a result that edits a.txt and adds new.txt. */
export async function newProject() {
  const root = join(tempDir(), "my project");
  write(root, { "a.txt": "a\n", "b.txt": "b\n" });
  const user = (script: string) => sh(root, script);
  user("git init -qb trunk; git add .; git commit -qm Start");
  const repo = await newRepo();
  const base = await takeIn(repo, root, "trunk", "refs/upstream/branch");
  const commit = await commitFiles(repo, base, { "a.txt": "landed\n", "new.txt": "landed\n" });
  return { root, user, repo, base, commit, offer: { commit, branch: "trunk", fallbackBranch: "loopyard/run-landed" } };
}

export async function serve(repo: Repo) {
  const token = "made-up-token";
  const requests: { url: string; chunked: boolean }[] = [];
  const server = createServer(async (request, response) => {
    const { headers, method, url } = request;
    requests.push({ url, chunked: headers["transfer-encoding"] === "chunked" });
    if (headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end();
    const { contentType, body } = await serveGit(repo, {
      service: url.endsWith("git-upload-pack") ? "git-upload-pack" : "git-receive-pack",
      advertise: method === "GET",
      protocol: headers["git-protocol"]?.toString(),
      body: headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request,
      mayPush: (ref) => ref === "refs/heads/trunk" || !ref.startsWith("refs/heads/"),
    });
    await pipeline(body, response.setHeader("content-type", contentType));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return { remote: { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/yard.git`, token }, requests };
}
