import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";

/** Where the archive says that it was made. */
const RECORDED = { root: "/srv/example", host: "example-host", worker: "worker-000000000000" };

/**
 * Unpacks a recorded home and its repositories into `root`, as if they had always been there, on this host.
 * Returns the events that its Redis holds and the reports that were recorded, both by run.
 */
export function unpack(archive: URL, root: string) {
  execFileSync("tar", ["-x", "--no-same-owner", "-C", root], { input: brotliDecompressSync(readFileSync(archive)) });
  const relocate = relocation(realpathSync(root));
  for (const file of filesUnder(root)) {
    const text = readFileSync(file, "utf8");
    if (relocate(text) !== text) writeFileSync(file, relocate(text));
  }

  const read = (name: string) => JSON.parse(readFileSync(join(root, name), "utf8"));
  const commands: string[][] = read("redis.json");
  mkdirSync(join(root, "home/redis"), { mode: 0o700 });
  writeFileSync(join(root, "home/redis/appendonly.aof"), commands.map(encodeCommand).join(""));
  const lists = commands.filter(([command, key]) => command === "RPUSH" && key.includes(":events:"));
  const events = lists.map(([, key, ...items]) => [key.split(":").at(-1), items.map((item) => JSON.parse(item))]);
  return { events: Object.fromEntries(events), reports: read("reports.json") };
}

function relocation(root: string) {
  // `loopyard run` finds the run to join by this hash of the host's name and the manifest's path.
  const keyOf = (host: string, dir: string, project: string) =>
    createHash("sha256").update(`${host}\0${dir}/${project}/loopyard.yaml`).digest("hex");
  const changes = [
    ...readdirSync(root).map((name) => [keyOf(RECORDED.host, RECORDED.root, name), keyOf(hostname(), root, name)]),
    [RECORDED.root, root],
    // A worker removes the containers that bear its id, so two copies on one engine must not share it.
    [RECORDED.worker, `worker-${randomBytes(6).toString("hex")}`],
  ];
  return (text: string) => changes.reduce((changed, [from, to]) => changed.replaceAll(from, to), text);
}

function filesUnder(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
  });
}

/** As Redis writes a command to its append-only file. */
function encodeCommand(words: string[]) {
  return `*${words.length}\r\n${words.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`).join("")}`;
}
