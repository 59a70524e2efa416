export { fullDisk } from "./full-disk.ts";
export { keptName } from "./identity.ts";
