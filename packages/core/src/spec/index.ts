export * from "./budget.ts";
export * from "./spec.ts";
