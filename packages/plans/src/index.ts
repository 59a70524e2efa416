export { nextTask } from "./next-task.ts";
export { parsePlan, tickTask } from "./plan.ts";
export type { Task } from "./task.ts";
export { type VettedEdit, vetPlanEdit } from "./vet.ts";
