import type { Logger } from "@loopyard/core";
import { assetsDir } from "./assets.ts";

export const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} };

/** The container engine's version. Its client library is loaded only here, since most commands never need it. */
export async function checkEngine(home: string): Promise<string> {
  const { Engine } = await import("@loopyard/sandbox");
  const engine = new Engine({ installation: "check", stateDir: home, assetsDir, log: silent });
  return (await engine.check()).version;
}
