import { runPath } from "@loopyard/client";
import { plainText } from "@loopyard/core";
import { Connection } from "../client/connection.ts";
import type { OnRun } from "../client/named-run.ts";
import { EXIT } from "../failure.ts";
import { tell, write } from "../terminal/output.ts";

export async function diff(loop: string, { run, pass }: OnRun & { pass?: number }): Promise<number> {
  await using connection = await Connection.open();
  const { api } = connection;
  const query = pass === undefined ? "" : `?pass=${pass}`;
  const { body } = await api.bytes(`${runPath(await api.pick(run), loop)}/diff${query}`);
  if (body.length === 0) tell(`${pass === undefined ? loop : `Pass ${pass} of ${loop}`} has changed nothing.`);
  // `git apply` needs every byte, carriage returns included.
  await write(process.stdout.isTTY ? plainText(body.toString()) : body);
  return EXIT.done;
}
