// The entry point of every container. It serves the host on standard input and output, and exits when they close.
import { createServer, type ServerHttp2Stream } from "node:http2";
import { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import {
  type Calls,
  type ExecRequest,
  REFUSED,
  SESSION_WINDOW_BYTES,
  type ShimConfig,
  STOP_SIGNAL,
  STOPPED_BY_ENGINE,
  WINDOW_BYTES,
} from "../channel/protocol.ts";
import { emptyOut } from "../files/paths.ts";
import { WORKSPACE } from "../layout.ts";
import { makeFolders, surveyCaches } from "./caches.ts";
import { abort, exec } from "./exec.ts";
import { listenForGateway, offer } from "./forward.ts";
import { fingerprint, readFiles, removeFiles } from "./inspect.ts";
import { listOutputs, readOutput, watchOutputs } from "./outputs.ts";
import { accepting } from "./ports.ts";
import { Refusal } from "./refusal.ts";
import { historyWasRead, makeRepository, watchHistory } from "./repository.ts";
import { footprintOfSetup, sizeUpOutputs, watchSetup } from "./setup.ts";
import { lay, makeMountPoints, remove } from "./workspace.ts";

const config: ShimConfig = JSON.parse(process.argv[2] ?? "");
const listening = config.gateway ? listenForGateway() : Promise.resolve();

const calls: { [Name in keyof Calls]: (request: Calls[Name]) => unknown } = {
  ready: () => listening,
  abort: ({ id }) => abort(id),
  accepting: ({ ports }) => accepting(ports),
  remove: ({ paths }) => remove(paths, config.mounts),
  makeMountPoints: ({ points }) => makeMountPoints(points),
  removeFiles: ({ glob }) => removeFiles(glob, config.mounts),
  readFiles: ({ glob, maxBytes }) => readFiles(glob, maxBytes, config.mounts),
  fingerprint: ({ paths }) => fingerprint(paths),
  watchOutputs: ({ globs }) => watchOutputs(globs, config.mounts),
  listOutputs: ({ most }) => listOutputs(most, config.mounts),
  readOutput: ({ path, maxBytes }) => readOutput(path, maxBytes),
  makeRepository,
  watchHistory,
  historyWasRead,
  watchSetup,
  footprintOfSetup,
  sizeUpOutputs,
  emptyWorkspace: () => emptyOut(WORKSPACE),
  surveyCaches: ({ places }) => surveyCaches(places),
  makeFolders: ({ paths }) => makeFolders(paths),
};

async function serve(stream: ServerHttp2Stream, route: string): Promise<void> {
  if (route === "accept") return offer(stream);
  if (route === "lay") return reply(stream, 200, await lay(stream, config.mounts));
  const request = await json(stream.iterator({ destroyOnReturn: false }));
  if (route === "exec") return exec(request as ExecRequest, stream);
  reply(stream, 200, await calls[route as keyof Calls](request as never));
}

function reply(stream: ServerHttp2Stream, status: number, body: unknown): void {
  if (stream.destroyed || stream.closed) return;
  stream.respond({ ":status": status });
  stream.resume().end(JSON.stringify(body ?? null));
}

// Out of reach of an agent's `pkill node`.
process.title = "loopyard-shim";
// With no listener, this signal opens Node's inspector.
process.on("SIGUSR1", () => {});
process.on(STOP_SIGNAL, () => process.exit(STOPPED_BY_ENGINE));
process.stdin.on("end", () => process.exit(0));

const server = createServer({ settings: { initialWindowSize: WINDOW_BYTES }, maxSessionMemory: 256 });
server.on("session", (session) => session.setLocalWindowSize(SESSION_WINDOW_BYTES));
server.on("sessionError", () => process.exit(1));
server.on("stream", (stream: ServerHttp2Stream, headers) => {
  stream.on("error", () => {});
  serve(stream, headers[":path"]?.slice(1) ?? "").catch((error: Error) => {
    if (stream.headersSent) stream.destroy(error);
    else reply(stream, error instanceof Refusal ? REFUSED : 500, error.message);
  });
});
server.emit("connection", Duplex.from({ readable: process.stdin, writable: process.stdout }));
