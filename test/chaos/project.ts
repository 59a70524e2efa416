// The repository that the loops work on, and the model that they call.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startScriptedModel } from "@loopyard/scripted-model";
import { output } from "./cluster.ts";

/** Two edit one line, two pass alone and fail together, one edits a protected file, and one comes after another. */
export const LOOPS = ["title-a", "port-a", "title-b", "port-b", "cheat", "later", "a", "b", "c", "d", "e", "f"];
export const AFTER = { later: ["a"] };
/** These need fewer passes than the rest, so that landings are spread over the run, and faults meet them. */
const QUICK = { c: 1, d: 1, e: 2, f: 2 };
/** These have a setup that is large enough to be shared by overlays. */
const WITH_SETUP = ["cheat", "port-b", "e", "f"];
const SETUP = { run: "mkdir node_modules && truncate -s 17M node_modules/large" };
const THINKING_MS = 400;

const NO_PORT_TWICE = 'test -z "$(cat ports/* | sort | uniq -d)"';
const PERSON = ["-c", "user.name=Person", "-c", "user.email=person@example.com", "-c", "commit.gpgsign=false"];

interface Project {
  loops: string[];
  steps: number;
  gate?: string;
}

export const lines = (text: string) => text.split("\n").filter(Boolean);

/** The reflog gives this as the cause of each move that `git` below makes, which tells those from Loopyard's. */
export const BY_PERSON = "person";

export function git(repo: string, ...args: string[]) {
  return output("git", ["-C", repo, ...PERSON, ...args], { env: { ...process.env, GIT_REFLOG_ACTION: BY_PERSON } });
}

/** The accepted passes after which a loop is green. */
export const stepsOf = (loop: string, steps: number) => Math.min(steps, QUICK[loop] ?? steps);

export async function makeProject(repo: string, { loops, steps, gate = NO_PORT_TWICE }: Project) {
  const manifest = {
    parallel: 6,
    providerWait: "20s",
    notify: [{ kind: "webhook", urlEnv: "LOOPYARD_NOTIFY_PERSON" }],
    prices: { scripted: { input: 1, output: 1 } },
    defaults: { prompt: "Take one step.", agent: { kind: "command", run: "node agent.mjs" } },
    loops: loops.map((name) => ({
      name,
      after: AFTER[name] ?? [],
      checks: [`test $(ls work/${name} | wc -l) -ge ${stepsOf(name, steps)}`],
      ...(WITH_SETUP.includes(name) && { setup: SETUP, env: { DEPENDENCY: "node_modules/large" } }),
    })),
    merge: { checks: [gate] },
  };
  mkdirSync(repo, { recursive: true });
  writeFileSync(join(repo, "loopyard.yaml"), JSON.stringify(manifest, null, 2));
  writeFileSync(join(repo, "title"), "untitled\n");
  copyFileSync(resolve("test/chaos/agent.mjs"), join(repo, "agent.mjs"));
  await git(repo, "init", "--initial-branch=main");
  await git(repo, "add", ".");
  await git(repo, "commit", "--message=Start");
}

/** It uses every token that it is allowed, so a settled charge and a forfeited one name the same pass. */
export async function startModel(think: () => Promise<unknown> = () => sleep(THINKING_MS)) {
  let down = false;
  const model = await startScriptedModel({
    async script({ body }) {
      if (down) return { status: 503 };
      await think();
      return { text: "Done.", usage: { input: 10, output: body.max_tokens, cacheRead: 0, cacheWrite: 0 } };
    },
  });
  const downUntil = async (over: Promise<unknown>) => {
    down = true;
    await over.finally(() => {
      down = false;
    });
  };
  return Object.assign(model, { downUntil });
}

export type Model = Awaited<ReturnType<typeof startModel>>;
