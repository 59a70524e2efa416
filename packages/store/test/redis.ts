import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";

interface TestRedis extends AsyncDisposable {
  /** The path of its unix socket, which `Store.connect` takes as a URL. */
  socket: string;
  /** A client that waits out a restart. It is disconnected by `stop`. */
  connect(): Redis;
  /** Ends the server as `kill -9` does, and keeps its data. */
  kill(): Promise<void>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a redis-server of the test's own, which persists every write. */
export async function startRedis(): Promise<TestRedis> {
  const dir = await mkdtemp(join(tmpdir(), "loopyard-redis-"));
  const socket = join(dir, "redis.sock");
  const clients: Redis[] = [];
  let server = await launch(dir, socket);

  async function kill() {
    if (server.kill("SIGKILL")) await once(server, "exit");
  }
  async function stop() {
    for (const client of clients) client.disconnect();
    await kill();
    await rm(dir, { recursive: true, force: true });
  }
  return {
    socket,
    connect() {
      const client = new Redis(socket, { maxRetriesPerRequest: null, retryStrategy: () => 20 });
      clients.push(client.on("error", () => {}));
      return client;
    },
    kill,
    async restart() {
      await kill();
      server = await launch(dir, socket);
    },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

function launch(dir: string, socket: string): Promise<ChildProcess> {
  const args = ["--port", "0", "--unixsocket", socket, "--dir", dir, "--save", "", "--appendonly", "yes"];
  const server = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (chunk) => {
      output += chunk;
      if (/ready to accept connections/i.test(output)) resolve(server);
    });
    server.on("error", reject).on("exit", () => reject(new Error(`redis-server did not start:\n${output}`)));
  });
}
