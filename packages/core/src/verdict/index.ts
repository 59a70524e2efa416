export { madeProgress, regressionOf, totalTests } from "./compare.ts";
export { evaluateCheck } from "./evaluate.ts";
export { failuresOf, failureText, formatFailures, leftOutLine } from "./failure-text.ts";
export { type CheckResult, type JudgeContext, type Observation, pendingCheck } from "./result.ts";
export { evaluateReview, reviewPrompt } from "./review.ts";
export { sourcesToRead } from "./sources.ts";
export * from "./summary.ts";
