// A setup that runs at every pass needs its registry at every pass, and no agent is to blame when the registry is down.
import { setTimeout as sleep } from "node:timers/promises";
import { deadline, formatDuration, oneLine, SETUP_OUTAGE, unlessAborted } from "@loopyard/core";
import { showsDistrust } from "@loopyard/network";
import { SetupError } from "@loopyard/sandbox";
import type { JobContext } from "../job-context.ts";
import { refusalIn, SetupBarred } from "./refusals.ts";

const FIRST_WAIT_MS = 2_000;
const LONGEST_WAIT_MS = 120_000;

/** The attempt is given up as the machine's fault, and the run pauses. */
export class SetupOutage extends Error {}

export interface FailureOnBase {
  error: SetupError;
  /** The refused hosts that setup has passed without, such as a tool's telemetry. */
  needless: string[] | undefined;
}

interface Setup<T> {
  run(): Promise<T>;
  /** Runs setup again on the base. Returns its failure, if it now fails there after having passed. */
  newFailureOnBase(): Promise<FailureOnBase | undefined>;
  timeoutMs: number;
}

/** Tries again for as long as a failure is not the commit's doing, up to `timeoutMs`. */
export async function outlastOutage<T>(job: JobContext, setup: Setup<T>): Promise<T> {
  const { run, newFailureOnBase, timeoutMs } = setup;
  const isLate = deadline(timeoutMs);
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof SetupError && error.usedNetwork)) throw error;
      const onBase = await newFailureOnBase();
      if (!onBase) throw error;
      const refusal = refusalIn(onBase.error, onBase.needless);
      // The gate cannot stop a loop. Its checks are red, and the baseline of a loop that it sends back stops the loop.
      if (refusal) throw job.order.kind === "gate" ? error : new SetupBarred(refusal);
      if (showsDistrust(error.output)) throw new SetupOutage(`${SETUP_OUTAGE} ${error.message}`);
      const said = oneLine(error.output.trimEnd().split("\n").at(-1) ?? "") || error.message;
      if (isLate()) throw new SetupOutage(`${SETUP_OUTAGE} Is a registry down? Setup's last line was: ${said}`);
      const text = `${SETUP_OUTAGE} Setup is tried again in ${formatDuration(waitMs)}.`;
      job.output.say(text);
      job.show({ text });
      await unlessAborted(sleep(waitMs, undefined, { ref: false }), job.signal);
    }
  }
}
