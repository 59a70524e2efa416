// Running one check in an open judge.
import { InputError, type JudgedCheck, LIMITS, type Observation, plainText } from "@loopyard/core";
import { type Box, type Judge, ProgramMissingError } from "@loopyard/sandbox";

const OUTPUT_BYTES = 16 * 1024;
const STDOUT_BYTES = 4 * 1024;
const START_TIMEOUT_MS = 2 * 60_000;

/** The last bytes of a stream. */
class Tail {
  private bytes = Buffer.alloc(0);

  constructor(private readonly max: number) {}

  push(chunk: Buffer): void {
    this.bytes = Buffer.concat([this.bytes, chunk.subarray(-this.max)]).subarray(-this.max);
  }

  get text(): string {
    return plainText(this.bytes.toString("utf8"));
  }
}

interface Command {
  run: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
  background?: boolean;
}

async function runCommand(box: Box, { run, env, timeoutMs, signal, background }: Command): Promise<Observation> {
  signal.throwIfAborted();
  const output = new Tail(OUTPUT_BYTES);
  const stdout = new Tail(STDOUT_BYTES);
  const limit = new AbortController();
  const end = (): void => limit.abort();
  const timer = setTimeout(end, Math.min(timeoutMs, 2 ** 31 - 1));
  signal.addEventListener("abort", end);
  try {
    const exit = await box.exec({
      argv: ["sh", "-c", run],
      env,
      background,
      signal: limit.signal,
      onOutput(chunk, stream) {
        output.push(chunk);
        if (stream === "stdout") stdout.push(chunk);
      },
    });
    signal.throwIfAborted();
    return {
      exit: exit.kind === "aborted" ? { kind: "timeout" } : exit,
      output: output.text,
      stdout: stdout.text,
      reports: [],
    };
  } catch (error) {
    if (!(error instanceof ProgramMissingError)) throw error;
    return notRun(error.message, "");
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  }
}

export function notRun(problem: string, output: string, warning?: string): Observation {
  return { exit: { kind: "not-run", problem, warning }, output, stdout: "", reports: [] };
}

/** Runs the `start` command. If it fails, returns what stands for every check that needed it. */
export async function runStart(
  box: Box,
  run: string,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Observation | undefined> {
  const { exit, output } = await runCommand(box, { run, env, signal, timeoutMs: START_TIMEOUT_MS, background: true });
  if (exit.kind === "exit" && exit.code === 0) return undefined;
  const problem =
    exit.kind === "timeout"
      ? "`start` did not return within 2 minutes; it must leave its servers in the background"
      : "`start` failed";
  return notRun(problem, output, `${problem}.`);
}

export async function runCheck(
  judge: Judge,
  check: JudgedCheck,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Observation> {
  const report = check.kind === "command" ? check.report : undefined;
  // A report that was committed, or left by an earlier check, proves nothing.
  if (report) await judge.removeFiles(report);
  const observation = await runCommand(judge, { run: check.run, timeoutMs: check.timeoutMs, env, signal });
  if (!report || observation.exit.kind !== "exit") return observation;
  try {
    const files = await judge.readFiles(report, LIMITS.reportBytes);
    return { ...observation, reports: files.map(({ path, text }) => ({ path, xml: text })) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...observation, fault: error.message };
  }
}
