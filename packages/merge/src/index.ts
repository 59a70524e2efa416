export { coordinateMerge } from "./coordinator.ts";
