import { expect } from "vitest";
import { openForge } from "../../src/index.ts";
import type { World } from "../world.ts";

export const pullFrom = (branch: string, more = {}) => ({
  ...{ branch, base: "main", title: `Work on ${branch}`, body: "The goal.\n\nIt passed.", draft: false },
  ...more,
});
export const kindOf = (call: Promise<unknown>) =>
  call.then(
    () => "no fault",
    (error) => error.kind ?? error,
  );
/** For what a forge works out in the background. */
export const soon = (read) => expect.poll(read, { timeout: 120_000, interval: 100 });
export const range = (length: number) => Array.from({ length }, (_, at) => at + 1);

/** The world, with its forge as each of its users sees it. */
export function signIn(world: World) {
  const as = (token: string, spec = {}) => openForge({ ...world.spec, ...spec }, { token });
  return {
    world,
    as,
    forge: as(world.tokens.bot),
    writer: as(world.tokens.writer),
    stranger: as(world.tokens.stranger),
  };
}

export type Start = () => Promise<ReturnType<typeof signIn>>;
