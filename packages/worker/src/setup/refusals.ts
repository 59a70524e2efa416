// A host that the gateway refuses stays refused until the manifest is edited, so there is no outage to wait for.
import { ImageError, SetupError } from "@loopyard/sandbox";

/** By host, the gateway's message that `network` does not allow the host. */
export type Refusals = Map<string, string>;

/** A setup that failed after the gateway had refused it a host. */
export class RefusedSetup extends SetupError {
  constructor(
    cause: SetupError,
    readonly refusals: Refusals,
  ) {
    super(cause.message, { cause });
  }
}

/** Setup needs a refused host even on the base. Like any ImageError, this stops the loop as `setup-failed`. */
export class SetupBarred extends ImageError {
  constructor(refusal: string) {
    super(`Setup now fails on the base too, where it had passed. ${refusal}`);
  }
}

/** The message for the first host that a failed setup was refused, leaving out those in `needless`. */
export function refusalIn(error: SetupError, needless: string[] = []): string | undefined {
  if (!(error instanceof RefusedSetup)) return undefined;
  return [...error.refusals].find(([host]) => !needless.includes(host))?.[1];
}
