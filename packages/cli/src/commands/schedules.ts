import type { ActionReply, ScheduleView } from "@loopyard/core";
import { Connection } from "../client/connection.ts";
import { EXIT } from "../failure.ts";
import { say } from "../terminal/output.ts";

export async function schedules({ remove }: { remove?: string }): Promise<number> {
  await using connection = await Connection.open();
  const { api } = connection;
  if (remove !== undefined) {
    say((await api.json<ActionReply>(`/schedules/${encodeURIComponent(remove)}`, { method: "DELETE" })).message);
    return EXIT.done;
  }
  const all = await api.json<ScheduleView[]>("/schedules");
  for (const { id, name, cron, nextAt } of all) say(`${id}  ${name}  "${cron}"  next at ${nextAt}`);
  if (all.length === 0) say("There are no schedules. `loopyard run` sends a manifest's `schedule` to a server.");
  return EXIT.done;
}
