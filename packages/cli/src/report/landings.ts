// The tasks that a loop with `land: each-task` has landed.
import { type LoopView, plural } from "@loopyard/core";
import { list } from "./markdown.ts";

const LANDINGS_LISTED = 15;

export function landingsSection({ landings = [] }: LoopView, into: string): string[] {
  if (landings.length === 0) return [];
  const earlier = landings.length - LANDINGS_LISTED;
  const lines = landings.slice(-LANDINGS_LISTED).map(({ commit, tasks, published }) => {
    const what = tasks.map(({ title }) => title).join("; ") || "Work outside the plan's tasks";
    return `${commit.slice(0, 10)}${published ? "" : `, not on ${into} yet`}: ${what}`;
  });
  return [
    "### Landings",
    list([...(earlier > 0 ? [`${plural(earlier, "earlier landing")}, and then:`] : []), ...lines]),
  ];
}
