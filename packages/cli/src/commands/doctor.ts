import { execFile } from "node:child_process";
import { access, constants, statfs } from "node:fs/promises";
import { promisify } from "node:util";
import { MissingError, messageOf, plural, type WorkerView } from "@loopyard/core";
import { missingKeyMessage, upstreamsFrom } from "@loopyard/gateway";
import { checkGit } from "@loopyard/git";
import { Connection } from "../client/connection.ts";
import { checkEngine, silent } from "../engine.ts";
import { EXIT } from "../failure.ts";
import { liveAddress } from "../home/address.ts";
import { homePath, openHome } from "../home/home.ts";
import { findRedisServer } from "../home/redis/native.ts";
import { say } from "../terminal/output.ts";

const GB = 1024 ** 3;
const PATIENCE_MS = 20_000;

/** A check that fails throws. */
type Finding = string | { note: string };

export async function doctor(): Promise<number> {
  const checks: Record<string, () => Promise<Finding>> = process.env.LOOPYARD_SERVER
    ? { git: checkGit, server }
    : { home, disk, git: checkGit, engine, redis, keys };
  let status: number = EXIT.done;
  for (const [name, check] of Object.entries(checks)) {
    const print = (mark: string, text: string): void =>
      say(`${mark.padEnd(6)}${name.padEnd(8)}${text.replaceAll("\n", `\n${" ".repeat(14)}`)}`);
    const late = new Promise<never>((_, reject) => setTimeout(reject, PATIENCE_MS, new Error("It does not answer.")));
    try {
      const finding = await Promise.race([check(), late]);
      if (typeof finding === "string") print("ok", finding);
      else print("note", finding.note);
    } catch (error) {
      print("FAIL", messageOf(error));
      status = EXIT.missing;
    }
  }
  return status;
}

async function home(): Promise<Finding> {
  const dir = await openHome();
  await access(dir, constants.W_OK);
  const live = await liveAddress(dir);
  return live ? `${dir}, with a controller at ${live.url} (pid ${live.pid})` : dir;
}

async function disk(): Promise<Finding> {
  const { bavail, bsize } = await statfs(homePath());
  const free = (bavail * bsize) / GB;
  const words = `${free.toFixed(1)} GB free`;
  if (free < 0.5) throw new MissingError(`Only ${words}. \`loopyard clean\` frees what finished runs take.`);
  return free < 5 ? { note: `Only ${words}; images and worktrees may need more.` } : words;
}

async function engine(): Promise<Finding> {
  const { title, warnings } = await checkEngine(homePath());
  return warnings.length > 0 ? { note: [title, ...warnings].join("\n") } : title;
}

async function redis(): Promise<Finding> {
  const url = process.env.LOOPYARD_REDIS_URL;
  if (url) {
    const { Store } = await import("@loopyard/store");
    await (await Store.connect(url, silent)).close();
    return "LOOPYARD_REDIS_URL answers";
  }
  const program = await findRedisServer();
  if (!program) return { note: "redis-server is not on PATH, so Redis runs in a container." };
  const { stdout } = await promisify(execFile)(program, ["--version"]);
  return `${program} ${/v=(\S+)/.exec(stdout)?.[1] ?? ""}`;
}

async function keys(): Promise<Finding> {
  const providers = Object.keys(upstreamsFrom(process.env));
  if (providers.length > 0) return `set for ${providers.join(", ")}`;
  return { note: `${missingKeyMessage("anthropic")}\nThe demo and \`command\` agents need none.` };
}

async function server(): Promise<Finding> {
  await using connection = await Connection.open();
  const { api } = connection;
  const workers = await api.json<WorkerView[]>("/workers");
  if (workers.length === 0) return { note: `${api.url} has no worker, so runs wait until one joins.` };
  return `${api.url}, with ${plural(workers.length, "worker")}`;
}
