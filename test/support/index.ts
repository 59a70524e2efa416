export { byPass, fileLoop, shell } from "./agents.ts";
export { containersOf, docker } from "./docker.ts";
export { startLatch } from "./latch.ts";
export { Process } from "./process.ts";
export { type Files, TestRepo, writeFiles } from "./repo.ts";
export { CLI, loopOf, MODEL_KEY, outcomes, startYard, type Yard } from "./yard.ts";
