import type { BudgetScope, Provider } from "@loopyard/core";

/** Why the pass must end. */
export type Halt =
  | { kind: "budget"; scope: BudgetScope; message: string }
  | { kind: "context" }
  | { kind: "delay"; provider?: Provider; until: number; message: string; asked?: boolean }
  | { kind: "account"; provider: Provider; message: string }
  | { kind: "closed" };

export type GatewayEvent =
  | { kind: "traffic" }
  /** A request is held. `provider` and `cause` are set when the trouble is the provider's. */
  | { kind: "waiting"; until: number | null; provider?: Provider; cause?: string }
  /** No request is held any more. */
  | { kind: "resumed" }
  | { kind: "context"; tokens: number }
  | { kind: "refused-host"; host: string; message: string }
  | { kind: "refused-request"; message: string }
  | { kind: "halt"; halt: Halt };

export type Emit = (event: GatewayEvent) => void;
