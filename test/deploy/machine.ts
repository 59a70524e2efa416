// The VM of these tests: an engine in a network namespace of its own, which reaches nothing outside.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configureBuildx, ensureCompose } from "../../scripts/setup/compose.mjs";
import { copyImages, imageId } from "../../scripts/setup/engine-api.mjs";
import { BASE_IMAGE, ensureRedisImage } from "../../scripts/setup/images.mjs";
import { acquire } from "../../scripts/setup/lock.mjs";
import { checkout } from "../../scripts/setup/machine.mjs";
import { privateEngine, startEngine, stopEngine } from "../../scripts/setup/private-engine.mjs";
import { docker, Process } from "../support/index.ts";

const PROJECT = "loopyard-test";

export type Machine = Awaited<ReturnType<typeof startMachine>>;

export async function startMachine() {
  // One engine serves every checkout, so that its images are there the next time.
  const turn = await acquire("the tests of compose.yaml");
  const engine = privateEngine("compose");
  const [program, ...words] = await ensureCompose();
  const builder = process.env.DOCKER_HOST as string;
  const images = {
    LOOPYARD_BASE_IMAGE: process.env.LOOPYARD_BASE_IMAGE ?? BASE_IMAGE,
    LOOPYARD_REDIS_IMAGE: await ensureRedisImage(builder),
  };
  const network = (await docker("/networks/bridge", builder)).Id ? "default" : "host";
  const sockets = mkdtempSync(join(tmpdir(), "loopyard-relay-"));
  const dockerConfig = await configureBuildx(join(sockets, "docker"));
  const relays: Process[] = [];

  function compose(args: string[], cwd: string, host = engine.host) {
    const { PATH, HOME } = process.env;
    const socket = new URL(engine.host).pathname;
    const env = {
      PATH,
      HOME,
      ...images,
      DOCKER_HOST: host,
      DOCKER_CONFIG: dockerConfig,
      LOOPYARD_DOCKER_SOCKET: socket,
      LOOPYARD_BUILD_NETWORK: network,
    };
    return new Process(program, [...words, "--project-name", PROJECT, ...args], { cwd, env }).ended;
  }

  async function relay(from: object, to: object, namespace?: string) {
    const node = [process.execPath, join(checkout, "test/deploy/relay.mjs"), JSON.stringify(from), JSON.stringify(to)];
    const [command, ...args] = namespace ? ["nsenter", `--net=${namespace}`, ...node] : node;
    const child = new Process(command, args, {});
    relays.push(child);
    return Number((await child.untilOutput(/listening on (\w+)/))[1]);
  }

  // The images are built where npm can be reached, by the layer cache when nothing has changed, and then carried over.
  const [built] = await Promise.all([
    compose(["--env-file", "/dev/null", "build"], checkout, builder),
    startEngine(engine, { netns: true }),
  ]);
  if (built.code !== 0) throw new Error(`The images were not built:\n${built.stdout.slice(-3000)}${built.stderr}`);
  const [{ Comment }] = await docker(`/images/${PROJECT}-worker/history`, builder);
  if (!Comment.startsWith("buildkit")) throw new Error(`The images were not built by BuildKit:\n${built.stderr}`);
  const stale = [];
  for (const name of [...Object.values(images), `${PROJECT}-controller`, `${PROJECT}-worker`]) {
    if ((await imageId(builder, name)) !== (await imageId(engine.host, name))) stale.push(name);
  }
  if (stale.length > 0) {
    await copyImages(builder, engine.host, stale);
    // The runtime that an earlier build left for its sandboxes.
    await docker("/volumes/prune", engine.host, "POST");
  }

  return {
    host: engine.host,
    compose,
    /** What `ssh -L` would do. Returns the port here. */
    async tunnel(host: string, port: number) {
      const middle = { path: join(sockets, randomUUID()) };
      await relay(middle, { host, port }, `/run/netns/${engine.namespace}`);
      return relay({ host: "127.0.0.1", port: 0 }, middle);
    },
    /** Makes a server on this loopback appear on the loopback of the container with that process, on the same port. */
    async lend(port: number, pid: number) {
      const middle = { path: join(sockets, randomUUID()) };
      await relay(middle, { host: "127.0.0.1", port });
      await relay({ host: "127.0.0.1", port }, middle, `/proc/${pid}/ns/net`);
    },
    async stop() {
      await Promise.all(relays.map((child) => child.kill("SIGKILL")));
      rmSync(sockets, { recursive: true });
      await docker("/containers/prune", engine.host, "POST");
      await docker("/images/prune", engine.host, "POST");
      await stopEngine(engine);
      turn.close();
    },
  };
}
