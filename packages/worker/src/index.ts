export { Rehearsal, type Rehearsed, type Watcher } from "./rehearsal.ts";
export { startWorker, type Worker } from "./worker.ts";
