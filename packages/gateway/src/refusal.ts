import type { Halt } from "./events.ts";

/** The gateway will not forward this request. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

const MESSAGES = {
  context: "This pass has reached contextTokens. Its work is kept.",
  closed: "This pass is over.",
};

/** The gateway will forward no more requests of this pass. */
export class Halted extends Refusal {
  override name = "Halted";

  constructor(readonly halt: Halt) {
    super("message" in halt ? halt.message : MESSAGES[halt.kind]);
  }
}
