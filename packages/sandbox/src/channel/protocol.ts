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

/** The text files that make a workspace a git repository, by path. */
export interface GitFiles {
  settings: Record<string, string>;
  /** The files that name the commit, such as HEAD. */
  heads: Record<string, string>;
  /** The root, "", and each submodule. */
  repositories: string[];
}

/** Where to look for a tool's cache. */
export interface CachePlace {
  /** Absolute. For `cargo-target`, the folder below which target folders are looked for. */
  path: string;
  kind: "downloads" | "go-build" | "cargo-target";
}

/** A cache that holds something. */
export interface FoundCache {
  path: string;
  files: number;
  bytes: number;
}

/** A file that matches a check's `artifacts`. It is `old` if the check did not write it. */
export interface Output {
  path: string;
  bytes: number;
  state: "written" | "old" | "not-regular" | "unreadable";
}

export interface Outputs {
  files: Output[];
  /** How many more match than are listed. */
  more: number;
}

/**
 * The folders of dependencies that sandboxes may share, at the top of the workspace. No commit takes a new file from
 * these, so the host need not see what is in them.
 */
export const SHAREABLE = ["node_modules", ".venv"] as const;

/** Requests and replies that are one JSON document each. */
export interface Calls {
  ready: Record<string, never>;
  abort: { id: number };
  accepting: { ports: number[] };
  remove: { paths: string[] };
  makeMountPoints: { points: MountPoint[] };
  removeFiles: { glob: string };
  readFiles: { glob: string; maxBytes: number };
  fingerprint: { paths: string[] };
  watchOutputs: { globs: string[] };
  listOutputs: { most: number };
  readOutput: { path: string; maxBytes: number };
  makeRepository: GitFiles & { env: Record<string, string> };
  watchHistory: Record<string, never>;
  historyWasRead: Record<string, never>;
  watchSetup: Record<string, never>;
  footprintOfSetup: Record<string, never>;
  sizeUpOutputs: Record<string, never>;
  emptyWorkspace: Record<string, never>;
  surveyCaches: { places: CachePlace[] };
  /** These paths are absolute. */
  makeFolders: { paths: string[] };
}

/** The status of a reply which says that the files, rather than the shim, are at fault. */
export const REFUSED = 422;

/** An engine that shuts down sends this. The shim's exit code then tells the host that the agent is not to blame. */
export const STOP_SIGNAL = "SIGPWR";
export const STOPPED_BY_ENGINE = 75;

export const WINDOW_BYTES = 256 * 1024;
export const SESSION_WINDOW_BYTES = 4 * 1024 * 1024;
