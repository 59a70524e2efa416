// What a loop's checks left for a person to look at.
import { type Api, runPath } from "@loopyard/client";
import {
  artifactGaps,
  type CheckArtifacts,
  formatBytes,
  type LoopArtifacts,
  type LoopView,
  plural,
} from "@loopyard/core";
import type { ReportedLoop } from "./failures.ts";
import { fenced, inline, list } from "./markdown.ts";

const FILES_REPORTED = 20;

export async function fetchArtifacts(api: Api, runId: string, { name, checks }: LoopView): Promise<CheckArtifacts[]> {
  if (!checks.some(({ artifacts }) => artifacts)) return [];
  return (await api.json<LoopArtifacts>(`${runPath(runId, name)}/artifacts`)).checks;
}

export function artifactLines(check: CheckArtifacts, most = Number.POSITIVE_INFINITY): string[] {
  const { files } = check;
  return [
    ...files.slice(0, most).map(({ path, bytes }) => `${path} (${formatBytes(bytes)})`),
    ...(files.length > most ? [`and ${plural(files.length - most, "more file")}`] : []),
    ...artifactGaps(check),
  ];
}

export function artifactsSection({ name, artifacts = [] }: ReportedLoop, runId: string): string[] {
  if (artifacts.length === 0) return [];
  const hasFiles = artifacts.some(({ files }) => files.length > 0);
  return [
    "### Artifacts",
    ...artifacts.flatMap((check) => [inline(`From ${check.label}:`), list(artifactLines(check, FILES_REPORTED))]),
    ...(hasFiles ? [fenced(`loopyard artifacts ${name} --run ${runId} --out "$(mktemp -d)"`)] : []),
  ];
}
