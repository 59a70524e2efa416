// Git objects to and from a repository on this machine.
import type { Readable } from "node:stream";
import { pack, unpack } from "../repo/packs.ts";
import type { Repo } from "../repo/repo.ts";
import type { Place } from "../run/environment.ts";
import { run, runForLine } from "../run/run.ts";

/** Copies the objects, and all that they reach, into `repo`. */
export async function copyIn(repo: Repo, from: Place, oids: string[]): Promise<void> {
  const input = await packFor(repo.place, from, oids);
  if (input) await run(repo.place, ["index-pack", "--stdin"], { input });
}

/** As loose objects: a pack for every pass would soon set off the user's own gc. */
export async function handOut(repo: Repo, to: Place, commits: string[]): Promise<void> {
  const input = await packFor(to, repo.place, commits);
  if (input) await unpack(to, input);
}

/** A pipe rather than a fetch, so that each side runs as its own user and needs no access to the other. */
async function packFor(to: Place, from: Place, oids: string[]): Promise<Readable | undefined> {
  const recent = await runForLine(to, ["rev-list", "--max-count=500", "--all"]);
  const shared = new Set((await lookUp(from, recent.split("\n"))).filter((oid) => oid !== undefined));
  return oids.every((oid) => shared.has(oid)) ? undefined : pack(from, oids, [...shared]);
}

/** The id of the object that each name stands for, if the repository has one. */
export async function lookUp(place: Place, names: string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const input = `${names.join("\n")}\n`;
  const lines = (await runForLine(place, ["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  return lines.map((line) => (/^[0-9a-f]{40}$/.test(line) ? line : undefined));
}

/** Splits a list of refs or ids into parts that fit a command line. */
export function inBatches<T>(items: T[]): T[][] {
  const size = 500;
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
