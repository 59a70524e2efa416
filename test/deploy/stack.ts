import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFailed, onTestFinished, vi } from "vitest";
import { checkout } from "../../scripts/setup/machine.mjs";
import { docker, type Yard } from "../support/index.ts";
import type { Machine } from "./machine.ts";

/** The real compose files on the machine, with .env.example and these settings as .env. */
export async function deploy(machine: Machine, settings: Record<string, string>) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-stack-"));
  for (const file of ["compose.yaml", "compose.workers.yaml"]) copyFileSync(join(checkout, file), join(dir, file));
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(dir, ".env"), [readFileSync(join(checkout, ".env.example"), "utf8"), ...lines].join(""));

  async function compose(...args: string[]) {
    const { code, stdout, stderr } = await machine.compose(args, dir);
    if (code !== 0) throw new Error(`compose ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  async function containers(service: string) {
    const ids = (await compose("ps", "--all", "--quiet", service)).split("\n").filter(Boolean);
    return Promise.all(ids.map((id) => docker(`/containers/${id}/json`, machine.host)));
  }

  const remove = () => compose("down", "--volumes", "--timeout", "0");
  // A run of the tests that was killed leaves its stack.
  await remove();
  let logs = "";
  onTestFailed(() => console.error(logs));
  onTestFinished(async () => {
    logs = await compose("logs", "--tail", "40");
    await remove();
    rmSync(dir, { recursive: true });
  });

  return {
    compose,
    containers,
    up: (...args: string[]) => compose("up", "--detach", "--wait", ...args),
    token: () => compose("exec", "-T", "controller", "cat", "/run/loopyard/token"),
    /** Lets the present workers reach these servers of the test. */
    async lend(...hosts: string[]) {
      const ports = hosts.map((host) => Number(host.split(":").at(-1)));
      const pids = (await containers("worker")).map(({ State }) => State.Pid);
      await Promise.all(pids.flatMap((pid) => ports.map((port) => machine.lend(port, pid))));
    },
  };
}

/** Makes the yard a laptop: it has the server's address and token, and no key and no engine. */
export function pointAt(yard: Yard, port: number, token: string) {
  const url = `http://127.0.0.1:${port}`;
  for (const name of Object.keys(yard.env)) if (/_(API_KEY|BASE_URL)$/.test(name)) delete yard.env[name];
  Object.assign(yard.env, { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: token, DOCKER_HOST: `unix://${yard.root}/none` });
  const server = vi.spyOn(yard, "controller").mockReturnValue({ url, token, pid: Number.NaN });
  return { url, [Symbol.dispose]: () => server.mockRestore() };
}

/** No event tells of a worker that joins or drains. */
export function untilWorkers(yard: Yard, condition: (workers: { id: string; draining: boolean }[]) => unknown) {
  return vi.waitUntil(
    async () => {
      const workers = await (await yard.api("/workers")).json();
      return condition(workers) && workers;
    },
    { timeout: 120_000, interval: 200 },
  );
}
