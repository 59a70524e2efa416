export { mergeTicks } from "./merge-ticks.ts";
export { nextTask, openTasks } from "./next-task.ts";
export { parseDraft, parsePlan, planDoubts, tickTask } from "./plan.ts";
export { vetResolution } from "./resolution.ts";
export { dependenciesOf, type Task } from "./task.ts";
export { type VettedEdit, vetPlanEdit } from "./vet.ts";
