import { type SpawnOptions, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";

export interface Ended {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

/** A child process whose output a test can wait on. */
export class Process {
  stdout = "";
  stderr = "";
  running = true;
  readonly pid: number;
  readonly ended: Promise<Ended>;
  private readonly child;
  private readonly events = new EventEmitter();

  constructor(command: string, args: string[], options: SpawnOptions) {
    const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    this.child = child;
    this.pid = child.pid as number;
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        this[stream] += text;
        this.events.emit("output");
      });
    }
    this.ended = once(child, "close").then(([code, signal]) => {
      this.running = false;
      this.events.emit("output");
      return { code, signal, stdout: this.stdout, stderr: this.stderr };
    });
  }

  /** Waits for either stream to match. */
  async untilOutput(pattern: RegExp) {
    for (;;) {
      const match = pattern.exec(this.stdout) ?? pattern.exec(this.stderr);
      if (match) return match;
      if (!this.running) throw new Error(`It ended without printing ${pattern}:\n${this.stdout}\n${this.stderr}`);
      await once(this.events, "output");
    }
  }

  /** Closes standard output's pipe, as `| head` does once it has its lines. */
  stopReading() {
    this.child.stdout.destroy();
    return this.ended;
  }

  kill(signal: NodeJS.Signals) {
    this.child.kill(signal);
    return this.ended;
  }
}
