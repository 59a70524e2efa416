// `validate --try`: takes each loop's baseline in this process, so it needs an engine but no Redis, key or controller.

import { existsSync } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { Readable } from "node:stream";
import { takeInBase } from "@loopyard/controller";
import { foldersAbove, messageOf, unlessAborted } from "@loopyard/core";
import { checkGit, loggedIn, Repo, removeTree } from "@loopyard/git";
import { Rehearsal, type Rehearsed } from "@loopyard/worker";
import { assetsDir } from "../assets.ts";
import { serverUrl } from "../client/server.ts";
import { checkEngine, silent } from "../engine.ts";
import { openHome } from "../home/home.ts";
import { takeFolder } from "../home/take-folder.ts";
import { loginFor } from "../manifest/forge.ts";
import type { Manifest } from "../run/submit.ts";
import { tell } from "../terminal/output.ts";
import { type Checkout, findingsOf, type Tried, type TriedGroup } from "./findings.ts";
import { groupsOf } from "./groups.ts";
import { Progress } from "./progress.ts";

export async function tryManifest(manifest: Manifest, signal: AbortSignal): Promise<Tried> {
  const server = serverUrl();
  if (server)
    tell(`This tries the manifest on this machine. The workers of ${server} may reach other images and hosts.`);
  await checkGit();
  const home = await openHome();
  for (const warning of (await unlessAborted(checkEngine(home, manifest.spec), signal)).warnings)
    tell(`warning: ${warning}`);
  const dir = await takeFolder(home, "try");
  const yard = join(dir, "yard.git");
  await removeTree(yard);
  try {
    const { spec } = manifest;
    const repo = await Repo.open(yard);
    // A trial needs no token, so it reads the user's own copy of the branch, if they have one.
    const login = spec.source.kind === "url" ? loginFor(spec.forge) : undefined;
    const { base } = await loggedIn(login, () => takeInBase(home, repo, { ...spec, forge: undefined }));
    const log = join(dir, "log.txt");
    const groups = await tryGroups(manifest, { dir, yard, base, log }, signal);
    return { ok: groups.every(({ ok, after }) => ok || after.length > 0), base, log, groups };
  } finally {
    await removeTree(yard);
  }
}

async function tryGroups(
  manifest: Manifest,
  { log, ...place }: { dir: string; yard: string; base: string; log: string },
  signal: AbortSignal,
): Promise<TriedGroup[]> {
  const groups = groupsOf(manifest.spec);
  const gate = groups.filter(({ loops }) => loops.length === 0).map(({ loop }) => loop);
  const openBlob = (id: string): Readable => {
    const blob = manifest.blobs.get(id);
    if (!blob) throw new Error(`The manifest has no blob ${id}.`);
    return blob.open();
  };
  await writeFile(log, "");
  const rehearsal = await Rehearsal.open({
    ...place,
    spec: { ...manifest.spec, loops: [...manifest.spec.loops, ...gate] },
    openBlob,
    assetsDir,
    signal,
    log: silent,
    secretsFor: () => process.env,
  });
  try {
    const checkout = checkoutOf(manifest);
    const failedSetups = new Map<string, Rehearsed>();
    const tried: TriedGroup[] = [];
    for (const group of groups) {
      signal.throwIfAborted();
      using progress = new Progress(group.title, process.stderr);
      await appendFile(log, `== ${group.title} ==\n`);
      const environment = JSON.stringify(group.loop.environment);
      const rehearsed =
        failedSetups.get(environment) ??
        (await rehearsal.baseline(group.loop.name, {
          show: (activity) => progress.show(activity),
          log: (bytes) => appendFile(log, bytes),
        }));
      if (rehearsed.setupFailure) failedSetups.set(environment, rehearsed);
      tried.push(findingsOf(group, rehearsed, progress.times(), checkout));
    }
    return tried;
  } finally {
    await rehearsal[Symbol.asyncDispose]().catch((error: unknown) =>
      tell(`warning: the trial's containers and files are left for the next trial to remove: ${messageOf(error)}`),
    );
  }
}

function checkoutOf({ file, spec: { source }, baseFiles = [] }: Manifest): Checkout {
  const committed = new Set(baseFiles.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  return {
    uncommitted(path) {
      if (source.kind !== "local" || committed.has(path) || !existsSync(join(source.path, path))) return undefined;
      return relative(dirname(file), join(source.path, path));
    },
  };
}
