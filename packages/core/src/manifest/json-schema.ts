import { z } from "zod";
import { Defaults, LoopEntry, Settings } from "./schema.ts";

/** The manifest as editors see it. */
export function manifestJsonSchema(): object {
  const manifest = Settings.extend({
    defaults: Defaults.optional().describe("Any field of a loop. Maps merge; lists and scalars replace."),
    loops: z.array(LoopEntry).min(1).describe("One for each goal."),
  }).meta({ title: "Loopyard manifest" });
  const schema = JSON.stringify(z.toJSONSchema(manifest, { io: "input", target: "draft-7" }));
  return JSON.parse(schema, (_key, node) => {
    if (node?.orCount) {
      const { orCount, description, ...list } = node;
      return { description, anyOf: [orCount, list] };
    }
    if (!node?.shorthand) return node;
    const { shorthand, description, ...long } = node;
    return { description, anyOf: [long.properties[shorthand], long] };
  });
}
