import type { Readable } from "node:stream";

export interface ExecOptions {
  argv: string[];
  /** Laid over the image's own ENV. */
  env?: Record<string, string>;
  stdin?: string;
  signal?: AbortSignal;
  /** Awaited, so a slow reader slows the process. */
  onOutput: (chunk: Buffer, stream: "stdout" | "stderr") => void | Promise<void>;
  /** Leaves the process's children running when it exits. */
  background?: boolean;
}

export type ExecResult =
  { kind: "exit"; code: number } | { kind: "signal"; signal: string } | { kind: "out-of-memory" } | { kind: "aborted" };

/** A running container. */
export interface Box extends AsyncDisposable {
  /** Runs in the workspace, and resolves when the process exits, even if a child holds its output. */
  exec(options: ExecOptions): Promise<ExecResult>;
  /** Resolves once nothing in it runs. It is removed in the background. */
  stop(): Promise<void>;
}

/** Paths are relative to the workspace. If what ran in the judge has wrecked it, these fail with an InputError. */
export interface Judge extends Box {
  /** Lays a commit's difference over the workspace. Mounts stay as they are. */
  apply(difference: { remove: string[]; tar?: Readable }): Promise<void>;
  removeFiles(glob: string): Promise<void>;
  /** Regular files outside node_modules. An InputError if together they are past `maxBytes`. */
  readFiles(glob: string, maxBytes: number): Promise<{ path: string; text: string }[]>;
  /** One for each path, which differs if the file has been written, replaced or removed. */
  fingerprint(paths: string[]): Promise<string[]>;
}
