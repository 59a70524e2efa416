import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";

/** A process that can be killed, frozen and started again. */
export class Service {
  private child: ChildProcess | undefined;
  /** How it ended, each time that it did so without being killed. */
  readonly crashes: string[] = [];

  constructor(
    private readonly argv: string[],
    private readonly env: NodeJS.ProcessEnv,
    private readonly logFile: string,
  ) {}

  /** Does nothing if it is running. */
  start() {
    if (this.child) return;
    const log = openSync(this.logFile, "a");
    // In a group of its own: the kernel hangs up on a whole group that loses its shell while one member is frozen.
    const child = spawn(this.argv[0], this.argv.slice(1), {
      env: this.env,
      detached: true,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    this.child = child;
    const end = () => child.kill("SIGKILL");
    process.on("exit", end);
    child.on("exit", (code, signal) => {
      process.off("exit", end);
      if (this.child !== child) return;
      this.child = undefined;
      this.crashes.push(`${this.logFile}: it ended by itself, with ${signal ?? `status ${code}`}`);
    });
  }

  async kill(signal: NodeJS.Signals = "SIGKILL") {
    const { child } = this;
    this.thaw();
    this.child = undefined;
    if (child?.kill(signal)) await once(child, "exit");
  }

  /** With the programs that it has started, such as git. */
  freeze() {
    if (this.child) process.kill(-this.child.pid, "SIGSTOP");
  }

  thaw() {
    if (this.child) process.kill(-this.child.pid, "SIGCONT");
  }
}
