// What Loopyard relies on an engine for. It runs on whichever engine DOCKER_HOST names, and needs only a small image.
import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { expect, test } from "vitest";
import { connectDocker } from "../../packages/sandbox/src/docker/client.ts";
import { GATEWAY_URL, sandboxUser, type Workspace } from "../../packages/sandbox/src/index.ts";
import { archiveOf } from "../../packages/sandbox/test/archive.ts";
import { boxDefaults, quiet, sh, testEngine } from "../../packages/sandbox/test/engine.ts";

type Yard = ReturnType<typeof testEngine>;

async function openSandbox({ engine, folder }: Yard, options = {}) {
  const prepared = await engine.prepareImage(await engine.image({ kind: "default" }, quiet));
  return engine.openSandbox({ ...boxDefaults, prepared, workspace: folder(), onConnection: quiet, ...options });
}

const filtersOf = ({ installation }: Yard) => ({ label: [`loopyard.installation=${installation}`] });
const containersOf = (yard: Yard) => connectDocker().listContainers({ all: true, filters: filtersOf(yard) });

export function conformance() {
  test("a sandbox has no privilege and no way out but the gateway, and writes only its worktree", async () => {
    await using yard = testEngine();
    const [workspace, base] = [yard.folder(), yard.folder()];
    for (const dir of [workspace, base]) writeFileSync(join(dir, "check"), "protected");
    chmodSync(join(base, "check"), 0o666);
    const server = createServer((request, response) => request.pipe(response));
    // Two processes race for the engine's first volume and image.
    const [box] = await Promise.all([
      openSandbox(yard, {
        workspace,
        mounts: [{ source: join(base, "check"), target: "/workspace/check", readOnly: true }],
        onConnection: (socket: Duplex) => server.emit("connection", socket),
      }),
      yard.reopen().image({ kind: "default" }, quiet),
    ]);

    const { stdout } = await sh(box, "id -u; ls /sys/class/net; grep -E 'CapBnd|NoNewPrivs' /proc/self/status");
    expect(stdout).toMatch(new RegExp(`^${sandboxUser.uid}\nlo\nCapBnd:\t0+\nNoNewPrivs:\t1\n$`));
    expect((await sh(box, "echo mine > made; touch check || rm check || touch /bin/x")).stderr).toMatch(
      /Read-only.*busy.*denied/s,
    );
    expect(statSync(join(workspace, "made")).uid).toBe(sandboxUser.uid);
    const echo = `const body = "x".repeat(3e6);
      fetch("${GATEWAY_URL.replace("127.0.0.1", "localhost")}", { method: "POST", body })
        .then((reply) => reply.text()).then((text) => console.log(text === body));`;
    expect(await sh(box, "node", { stdin: echo })).toMatchObject({ stdout: "true\n", code: 0 });

    const running = sh(box, "sleep 999");
    await box.stop();
    expect((await running).kind).toBe("aborted");
    await yard.engine.idle();
    await expect.poll(() => containersOf(yard), { timeout: 60_000 }).toEqual([]);
  });

  test("a lack of memory and a killed shim are the agent's doing, and a stop by the engine is not", async () => {
    await using yard = testEngine();
    await using box = await openSandbox(yard, { resources: { memoryBytes: 2 ** 27, cpus: 1 } });
    expect((await sh(box, "exec tail /dev/zero")).kind).toBe("out-of-memory");
    await box.stop();
    await using killed = await openSandbox(yard);
    expect(await sh(killed, "kill -KILL $PPID; sleep 999")).toMatchObject({ kind: "signal", signal: "SIGKILL" });
    await killed.stop();

    await using stopped = await openSandbox(yard);
    const { Id } = (await containersOf(yard)).find(({ State }) => State === "running");
    const fault = expect(sh(stopped, "sleep 999")).rejects.toThrow("engine stopped a container");
    await Promise.all([fault, connectDocker().getContainer(Id).stop()]);
  });

  test("a setup is traced, reaches judges and worktrees, runs again if its image has gone, and leaves nothing", async () => {
    await using yard = testEngine();
    const { engine } = yard;
    const image = await engine.image({ kind: "default" }, quiet);
    const setup = {
      ...boxDefaults,
      key: "key",
      commit: "0".repeat(40),
      run: "mkdir deps && cp used deps/copy && echo home > ~/tool",
      env: {},
      checkOut: (into: Workspace) => into.apply({ remove: [], tar: archiveOf({ used: "used\n", unused: "" }) }),
      onConnection: quiet,
      onOutput: quiet,
      timeoutMs: 300_000,
    };
    const prepared = await engine.prepareImage(image, setup);
    expect(prepared.setup).toMatchObject({ traced: true, usedFiles: ["used"], outputs: ["deps"] });

    const worktree = yard.folder();
    await prepared.restoreSetup(worktree);
    expect(readFileSync(join(worktree, "deps/copy"), "utf8")).toBe("used\n");
    const judge = await engine.openJudge({ ...boxDefaults, prepared });
    expect(await sh(judge, "cat deps/copy ~/tool && touch deps/new")).toMatchObject({
      stdout: "used\nhome\n",
      code: 0,
    });
    await judge.stop();
    await engine.idle();

    const docker = connectDocker();
    await docker.getImage(prepared.image).remove();
    expect(await engine.findPrepared(image, "key", "run")).toBeUndefined();
    // Another installation's clearing up must not break a commit.
    await using other = testEngine();
    let committed = false;
    const again = engine.prepareImage(image, setup).finally(() => (committed = true));
    await Promise.all([
      again,
      expect.poll(() => other.engine.prune([]).then(() => committed), { timeout: 300_000, interval: 200 }).toBe(true),
    ]);

    await engine.prune([]);
    expect(await docker.listImages({ all: true, filters: filtersOf(yard) })).toEqual([]);
    expect((await docker.listVolumes({ filters: filtersOf(yard) })).Volumes ?? []).toEqual([]);
  });
}
