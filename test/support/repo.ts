import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** By path. `null` deletes; a file that starts with `#!` is executable. */
export type Files = Record<string, string | Buffer | null>;

export function writeFiles(dir: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    if (content === null) rmSync(file, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** The user's repository. */
export class TestRepo {
  constructor(readonly dir: string) {}

  static create(dir: string, files: Files, branch = "main") {
    mkdirSync(dir, { recursive: true });
    const repo = new TestRepo(dir);
    repo.git("init", "-q", "-b", branch);
    repo.commit(files, "Start");
    return repo;
  }

  git(...args: string[]) {
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false", "safe.directory=*"];
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
    const options = { cwd: this.dir, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 } as const;
    return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], options).trimEnd();
  }

  write(files: Files) {
    writeFiles(this.dir, files);
  }

  /** Commits these files and nothing else. */
  commit(files: Files, message = "A person's commit") {
    this.write(files);
    const paths = Object.keys(files);
    if (paths.length > 0) this.git("add", "-A", "--", ...(paths.length > 500 ? ["."] : paths));
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.head();
  }

  head(rev = "HEAD") {
    return this.git("rev-parse", "--verify", rev);
  }

  files(rev = "HEAD") {
    return this.git("ls-tree", "-r", "-z", "--name-only", rev).split("\0").filter(Boolean);
  }

  /** Without its last newline. */
  show(path: string, rev = "HEAD") {
    return this.git("show", `${rev}:${path}`);
  }

  subjects(...args: string[]) {
    return this.git("log", "--format=%s", ...args).split("\n");
  }
}
