export { amendSpec } from "./decide/amend-spec.ts";
export * from "./decide/caps.ts";
export { type Decision, decide } from "./decide/decide.ts";
export type { Step } from "./decide/next-step.ts";
export type { AttemptEnd, Part, RunEvent, Stamped } from "./facts/events.ts";
export type {
  Attempt,
  Cancellation,
  Halt,
  LoopFacts,
  PassRecord,
  PlanStatus,
  Role,
  RunFacts,
  Work,
} from "./facts/facts.ts";
export { branchState, laneOf } from "./facts/facts.ts";
export { applyEvent, foldEvents } from "./facts/fold.ts";
export { isPublished } from "./view/attention.ts";
export { commandSentence } from "./view/command.ts";
export { gateViews, isOffBranch, type Live, loopView, passView } from "./view/loop-view.ts";
export { type Notice, noticesDue } from "./view/notices.ts";
export { runSeries, runSummary, runView } from "./view/run-view.ts";
export { composePrompt, PLANNER_PROMPT } from "./work/briefing.ts";
export * from "./work/checks.ts";
export { landingMessage, passMessage } from "./work/messages.ts";
export * from "./work/protocol.ts";
export * from "./work/refs.ts";
export * from "./work/reports.ts";
