export { type CheckResult, type JudgeContext, type Observation, pendingCheck } from "./result.ts";
export * from "./summary.ts";
