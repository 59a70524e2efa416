import { shellWord, unlessAborted } from "@loopyard/core";
import { loadManifest } from "../manifest/load.ts";
import { carryOut, interruptible } from "../run/carry-out.ts";
import type { RunOptions } from "../run/submit.ts";

export function run(file: string | undefined, options: RunOptions, signal: AbortSignal): Promise<number> {
  return interruptible(signal, async () => {
    const manifest = await unlessAborted(loadManifest(file, process.cwd()), signal);
    const wayBack = `To resume it:\n  loopyard run${file === undefined ? "" : ` ${shellWord(file)}`}`;
    return carryOut({ manifest, options, env: process.env, signal, wayBack });
  });
}
