// The host is the HTTP/2 client, so a container can only ever answer. Paths are relative to the workspace.

/** The shim's one argument, as JSON. */
export interface ShimConfig {
  gateway: boolean;
  /** What is mounted inside the workspace. */
  mounts: string[];
}

export interface ExecRequest {
  id: number;
  argv: string[];
  env: Record<string, string>;
  stdin: string;
  background: boolean;
}

export type Ending =
  | { kind: "exit"; code: number }
  | { kind: "signal"; signal: string }
  | { kind: "out-of-memory" }
  | { kind: "unstartable"; code: string };

export interface MountPoint {
  path: string;
  isFolder: boolean;
}

/** Requests and replies that are one JSON document each. */
export interface Calls {
  ready: Record<string, never>;
  abort: { id: number };
  remove: { paths: string[] };
  makeMountPoints: { points: MountPoint[] };
  removeFiles: { glob: string };
  readFiles: { glob: string; maxBytes: number };
  fingerprint: { paths: string[] };
  noteSource: Record<string, never>;
  stripSource: Record<string, never>;
}

/** The status of a reply which says that the files, rather than the shim, are at fault. */
export const REFUSED = 422;

/** An engine that shuts down sends this. The shim's exit code then tells the host that the agent is not to blame. */
export const STOP_SIGNAL = "SIGPWR";
export const STOPPED_BY_ENGINE = 75;

export const WINDOW_BYTES = 256 * 1024;
export const SESSION_WINDOW_BYTES = 4 * 1024 * 1024;
