import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { MissingError, shellWord } from "@loopyard/core";
import { demoScript, startScriptedModel } from "@loopyard/scripted-model";
import { assetsDir } from "../assets.ts";
import { withoutSecrets } from "../client/secrets.ts";
import { EXIT } from "../failure.ts";
import { loadManifest } from "../manifest/load.ts";
import { carryOut, interruptible } from "../run/carry-out.ts";
import { say } from "../terminal/output.ts";

const SCRIPTED = `The model is scripted: a local server replays fixed answers, so no key is used and the dollars shown
are not charged. The rest is real: the Claude Code CLI, the sandboxes, the tests and the merges.`;
const LIVE = "The model is real, and your key is charged for it.";

export function demo({ live, json }: { live?: boolean; json?: boolean }, signal: AbortSignal): Promise<number> {
  const stream = json ? process.stderr : process.stdout;
  return interruptible(signal, async () => {
    const repo = await copyExample();
    const manifest = await loadManifest(undefined, repo);
    say(`Three loops port a small library, in a copy at ${repo}.\n${live ? LIVE : SCRIPTED}\n`, stream);

    const key = `scripted-${randomBytes(12).toString("hex")}`;
    const model = live ? undefined : await startScriptedModel({ script: demoScript, key });
    const scripted = { LOOPYARD_ANTHROPIC_API_KEY: key, LOOPYARD_ANTHROPIC_BASE_URL: model?.url };
    // A server could reach neither the copy nor the scripted model.
    const env = { ...(model ? { ...withoutSecrets(process.env), ...scripted } : process.env), LOOPYARD_SERVER: "" };
    const wayBack = live
      ? `To resume it:\n  cd ${shellWord(repo)} && loopyard run`
      : "The scripted model ends with this command. To start over:\n  loopyard demo";
    const status = await carryOut({ manifest, options: { json, new: true }, env, signal, wayBack }).finally(() =>
      model?.close(),
    );
    if (status !== EXIT.interrupted) say(await closingWords(repo, manifest.spec.loops[0]?.name ?? ""), stream);
    return status;
  });
}

async function copyExample(): Promise<string> {
  const repo = await mkdtemp(join(tmpdir(), "loopyard-demo-"));
  await cp(join(assetsDir, "examples", "ports"), repo, { recursive: true });
  await git(repo, "init", "--initial-branch=main");
  await git(repo, "config", "user.name", "Loopyard demo");
  await git(repo, "config", "user.email", "demo@example.com");
  await git(repo, "add", "--all");
  await git(repo, "commit", "--message", "Add the library and the tests of its ports");
  return repo;
}

async function closingWords(repo: string, loop: string): Promise<string> {
  const history = await git(repo, "log", "--graph", "--format=%h %s", "main");
  const local = process.env.LOOPYARD_SERVER ? "LOOPYARD_SERVER= " : "";
  return [
    `\nThe history of main:\n${history}\nWhat to try:`,
    ...["report", `logs ${loop}`, `diff ${loop}`].map((command) => `  ${local}loopyard ${command}`),
    `  git -C ${shellWord(repo)} log --first-parent`,
    "Then, in a repository of your own:\n  loopyard init",
  ].join("\n");
}

/** The user's signing, hooks and templates have no say in the copy. */
async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const { stdout } = await promisify(execFile)("git", args, { cwd, env }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new MissingError("git is not on PATH. Install it.") : error;
  });
  return stdout;
}
