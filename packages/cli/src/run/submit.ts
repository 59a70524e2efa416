import type { RunView, SubmitReply, SubmitRequest } from "@loopyard/core";
import { runPath } from "../client/api.ts";
import type { Connection } from "../client/connection.ts";
import { secretsIn } from "../client/secrets.ts";
import type { loadManifest } from "../manifest/load.ts";

export type Manifest = Awaited<ReturnType<typeof loadManifest>>;

export interface RunOptions {
  detach?: boolean;
  new?: boolean;
  passes?: number;
  json?: boolean;
}

export function urlNamesOf({ spec }: Manifest): string[] {
  return spec.notify.map(({ urlEnv }) => urlEnv);
}

/** Sends what the run needs from this machine's disk, and returns the request that starts it. */
export async function prepareRequest(
  { api, hold, isLocal }: Connection,
  manifest: Manifest,
  options: RunOptions,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<SubmitRequest> {
  for (const [id, blob] of manifest.blobs) await api.upload(id, () => blob.open(), signal);
  let { spec } = manifest;
  if (!isLocal && spec.source.kind === "local") {
    const { pushBranch } = await import("@loopyard/git");
    const id = manifest.key;
    await pushBranch(spec.source.path, spec.branch, { url: `${api.url}/git/sources/${id}.git`, token: api.token });
    spec = { ...spec, source: { kind: "pushed", id } };
  }
  return {
    spec,
    key: manifest.key,
    fresh: options.new ?? false,
    passes: options.passes,
    hold: options.detach ? undefined : hold.id,
    secrets: isLocal ? secretsIn(env, urlNamesOf(manifest)) : {},
  };
}

/** Gives a controller that came up anew the run's follower and its secrets, which it kept only in memory. */
export async function rejoin(
  connection: Connection,
  request: SubmitRequest,
  atStart: RunView,
  now: RunView,
): Promise<void> {
  // A server goes on by itself. A submission could only race the run's end, or be taken for a schedule.
  if (!connection.isLocal || (request.spec.schedule && !connection.isWhileNeeded)) return;
  const { api, hold } = connection;
  const passes = request.passes && Math.max(1, request.passes - mostPassesSince(atStart, now));
  const { id } = await api.post<SubmitReply>("/runs", { ...request, fresh: false, hold: hold.id, passes });
  // A submission joins the manifest's latest run, and `--new` in another terminal may have made a later one.
  if (id !== now.id) await api.post(`${runPath(now.id)}/resume`, { secrets: request.secrets });
}

function mostPassesSince(before: RunView, now: RunView): number {
  const used = new Map(before.loops.map(({ name, passesUsed }) => [name, passesUsed]));
  return Math.max(...now.loops.map(({ name, passesUsed }) => passesUsed - (used.get(name) ?? 0)));
}
