import { Connection } from "../client/connection.ts";
import { namedRun, type OnRun } from "../client/named-run.ts";
import { EXIT } from "../failure.ts";
import { printJson, tell, write } from "../terminal/output.ts";
import { renderSummary, withRunNamed } from "../terminal/summary.ts";
import { screenOf } from "../terminal/table.ts";

export async function status(argument: string | undefined, options: OnRun & { json?: boolean }): Promise<number> {
  const named = namedRun(argument, options);
  await using connection = await Connection.open();
  const { api } = connection;
  const run = await api.run(await api.pick(named), options.json ? undefined : 0);
  if (options.json) {
    printJson(run);
  } else {
    await write(`${renderSummary(named ? withRunNamed(run) : run, screenOf(process.stdout)).join("\n")}\n`);
    for (const warning of run.warnings) tell(`warning: ${warning}`);
  }
  return EXIT.done;
}
