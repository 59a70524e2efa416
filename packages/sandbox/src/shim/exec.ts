import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { ServerHttp2Stream } from "node:http2";
import type { Socket } from "node:net";
import { finished } from "node:stream/promises";
import { setImmediate, setTimeout } from "node:timers/promises";
import { ENDING, frame, STDERR, STDOUT } from "../channel/frames.ts";
import type { Ending, ExecRequest } from "../channel/protocol.ts";
import { WORKSPACE } from "../layout.ts";
import { outOfMemoryKills, sacrificeFirst } from "./memory.ts";
import { openStdio, type Stdio } from "./stdio.ts";

const GRACE_MS = 400;
const LINGER_MS = 20;
const DYING_MS = 5000;
/** The most that a pipe can be made to hold, and what Node has read ahead. */
const PIPE_BYTES = 1_200_000;
const KILLED_IN_A_SHELL = 137;

const running = new Map<number, { pid: number; exited: Promise<unknown> }>();

export async function exec(request: ExecRequest, stream: ServerHttp2Stream): Promise<void> {
  const stdio = openStdio(request.stdin);
  stream.respond({ ":status": 200 });
  stream.on("close", () => abort(request.id));
  const flushes = [relay(stdio.stdout, STDOUT, stream), relay(stdio.stderr, STDERR, stream)];
  const ending = await run(request, stdio);
  await Promise.all(flushes.map((flush) => flush()));
  stream.end(frame(ENDING, Buffer.from(JSON.stringify(ending))));
}

/** Resolves once the process has gone. */
export async function abort(id: number): Promise<void> {
  const child = running.get(id);
  if (!child) return;
  kill(-child.pid, "SIGTERM");
  await Promise.race([child.exited, setTimeout(GRACE_MS)]);
  kill(-child.pid, "SIGKILL");
  await child.exited;
}

/** False if nothing was left to kill. */
export function kill(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function run({ id, argv, env, background }: ExecRequest, stdio: Stdio): Promise<Ending> {
  const killsBefore = outOfMemoryKills();
  let child: ChildProcess;
  try {
    child = spawn(argv[0] ?? "", argv.slice(1), { cwd: WORKSPACE, env, stdio: stdio.fds, detached: true });
    await once(child, "spawn");
  } catch (error) {
    return { kind: "unstartable", code: (error as NodeJS.ErrnoException).code ?? "" };
  } finally {
    stdio.release();
  }
  const pid = child.pid as number;
  const exited = once(child, "exit");
  sacrificeFirst(pid);
  running.set(id, { pid, exited });
  const [code, signal] = await exited;
  running.delete(id);
  if (!background) kill(-pid, "SIGKILL");
  const killed = signal === "SIGKILL" || code === KILLED_IN_A_SHELL;
  if (killed && outOfMemoryKills() > killsBefore) {
    // The kernel may have picked the shell, and its child still holds the memory that the next command needs.
    if (!background) await groupGone(pid);
    return { kind: "out-of-memory" };
  }
  return signal ? { kind: "signal", signal } : { kind: "exit", code };
}

/** Only a parent is told when a process ends, so the rest of a group has to be polled. */
async function groupGone(leader: number): Promise<void> {
  for (let waited = 0; waited < DYING_MS && kill(-leader, "SIGKILL"); waited += LINGER_MS) await setTimeout(LINGER_MS);
}

/**
 * Sends a pipe's bytes at the host's pace. The function that it returns sends what the process left in the pipe,
 * without waiting for an end that a surviving child may put off for ever. What such a child prints later is dropped.
 */
function relay(pipe: Socket, kind: number, stream: ServerHttp2Stream): () => Promise<void> {
  let exited = false;
  let allowance = PIPE_BYTES;
  pipe.on("data", (chunk: Buffer) => {
    if (allowance <= 0 || !stream.writable) return;
    if (exited) allowance -= chunk.length;
    if (!stream.write(frame(kind, chunk)) && !exited) pipe.pause();
  });
  stream.on("drain", () => pipe.resume()).on("close", () => pipe.resume());
  return async () => {
    exited = true;
    pipe.resume();
    // The immediate comes after one more poll of the pipe, however late a busy machine ran the timer.
    await Promise.race([finished(pipe).catch(() => {}), setTimeout(LINGER_MS).then(() => setImmediate())]);
    allowance = 0;
  };
}
