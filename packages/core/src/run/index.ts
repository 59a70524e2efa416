export { keepOthersPaused, pauseEvent, resumeEvents } from "./decide/actions.ts";
export { amendSpec, compareSpecs, listOf } from "./decide/amend-spec.ts";
export * from "./decide/caps.ts";
export { consequencesOf } from "./decide/consequences.ts";
export { continuation, revivalOnContinue } from "./decide/continue.ts";
export { type Decision, decide } from "./decide/decide.ts";
export { abandonedWork, answersBeforeLanding, answersRejection, hasTaskToLand } from "./decide/each-task.ts";
export { landsPartway } from "./decide/next-phase.ts";
export { awaitedApproval, type Step } from "./decide/next-step.ts";
export { loopsWaitingFor, nextOutageEvent, providersInTrouble } from "./decide/outages.ts";
export { isCommitSeen, pickEvent } from "./decide/pick.ts";
export { providerAdvice, providerWaitMs } from "./decide/provider-wait.ts";
export { passesBeforeRescue, specInUse } from "./decide/rescue.ts";
export { isOpenEnded } from "./decide/search.ts";
export { takeBackEvent } from "./decide/take-back.ts";
export { keptLandings, landsEachTask, spansOf } from "./facts/each-task.ts";
export type { AttemptEnd, Part, RunEvent, Stamped } from "./facts/events.ts";
export {
  type BranchHeads,
  branchState,
  type Publication,
  type RunFacts,
  slotOf,
  steererOf,
} from "./facts/facts.ts";
export { applyEvent, foldEvents } from "./facts/fold.ts";
export type { Landing, Span } from "./facts/landing.ts";
export {
  type Halt,
  hasWork,
  type LoopFacts,
  type PassRecord,
  type PlanStatus,
  type Role,
} from "./facts/loop.ts";
export {
  type CommentKind,
  type Feedback,
  type IssueFacts,
  type IssueLoop,
  isBehindBranch,
  isPersons,
  type Offer,
  openRound,
  type PullFacts,
} from "./facts/proposal.ts";
export { entriesOf, outracedBy } from "./facts/race.ts";
export type { Attempt, Cancellation, Theirs, Work } from "./facts/slot.ts";
export * from "./facts/terms.ts";
export {
  afterLook,
  followAgainEvents,
  isUnfollowed,
  lookIntervalMs,
  roundsAllowed,
} from "./pulls/follow.ts";
export { ancestorsOf, builtOn, footingOf, mainOf, stackOf } from "./pulls/stack.ts";
export { type ForgeWrite, type Shown, stageOf, whyNoDraft } from "./pulls/writes.ts";
export { commandSentence } from "./view/command.ts";
export { isLandingSeen } from "./view/landed-tasks.ts";
export { isPublished } from "./view/landing.ts";
export { gateViews, isOffBranch, type Live, loopView, passView } from "./view/loop-view.ts";
export { type Notice, noticesDue } from "./view/notices.ts";
export { awaitedPick } from "./view/race-view.ts";
export { runCommand } from "./view/run-command.ts";
export { runSummary, runView } from "./view/run-view.ts";
export { searchSentence } from "./view/score.ts";
export { runSeries } from "./view/series.ts";
export { continueCommand } from "./view/stop-advice.ts";
export { unfinishedPasses, unfinishedSentence } from "./view/unfinished.ts";
export { composePrompt } from "./work/briefing.ts";
export * from "./work/checks.ts";
export * from "./work/contacts.ts";
export { landingMessage, passMessage, upkeepMessage } from "./work/messages.ts";
export { agentForPass, agentName, describeCause } from "./work/pass-agent.ts";
export { pastDecisions } from "./work/past-decisions.ts";
export * from "./work/protocol.ts";
export * from "./work/refs.ts";
export * from "./work/reports.ts";
export { searchOf } from "./work/search-briefing.ts";
export * from "./work/services.ts";
export * from "./work/versions.ts";
