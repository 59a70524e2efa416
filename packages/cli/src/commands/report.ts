import { Connection } from "../client/connection.ts";
import { namedRun, type OnRun } from "../client/named-run.ts";
import { EXIT } from "../failure.ts";
import { fetchArtifacts } from "../report/artifacts.ts";
import { fetchChanges } from "../report/changes.ts";
import { type ReportedLoop, withFailures } from "../report/failures.ts";
import { renderReport } from "../report/render.ts";
import { reportOf } from "../report/report.ts";
import { printJson, say } from "../terminal/output.ts";
import { withRunNamed } from "../terminal/summary.ts";

export async function report(argument: string | undefined, options: OnRun & { json?: boolean }): Promise<number> {
  const named = namedRun(argument, options);
  await using connection = await Connection.open();
  const { api } = connection;
  const run = await api.run(await api.pick(named), 0);
  const loops: ReportedLoop[] = [];
  for (const { name } of run.loops) {
    const loop = await withFailures(api, run.id, await api.loop(run.id, name));
    const artifacts = await fetchArtifacts(api, run.id, loop);
    loops.push({ ...loop, artifacts, changes: await fetchChanges(api, run, name) });
  }
  const document = reportOf(run, loops);
  if (options.json) printJson(document);
  else say(renderReport(named ? withRunNamed(document) : document));
  return EXIT.done;
}
