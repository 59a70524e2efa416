import { constants } from "node:fs";
import { mkdir, open, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Verdict } from "@loopyard/core";
import writeFileAtomic from "write-file-atomic";

interface LogSlice {
  bytes: Buffer;
  offset: number;
  size: number;
}

type LoopFile = "notes.md" | "task-plan.md" | `passes/${number}/${"prompt.txt" | "outputs.json"}`;

/** What a run keeps on disk because it is too large for its events. */
export class RunFiles {
  constructor(private readonly dir: string) {}

  async read(loop: string, file: LoopFile): Promise<string> {
    return (await readFile(this.pathOf(loop, file), "utf8").catch(absent)) ?? "";
  }

  write(loop: string, file: LoopFile, text: string): Promise<void> {
    return save(this.pathOf(loop, file), text);
  }

  async outputs(loop: string, pass: number): Promise<Record<string, string>> {
    return JSON.parse((await this.read(loop, `passes/${pass}/outputs.json`)) || "{}");
  }

  /** A verdict is named by the attempt that gave it. It knows the names of hidden tests, so only workers get it. */
  async verdict(token: string): Promise<Verdict> {
    return JSON.parse(await readFile(this.verdictPath(token), "utf8"));
  }

  writeVerdict(token: string, verdict: Verdict): Promise<void> {
    return save(this.verdictPath(token), JSON.stringify(verdict), true);
  }

  removeVerdict(token: string): Promise<void> {
    return rm(this.verdictPath(token), { force: true });
  }

  async logSize(loop: string, pass: number): Promise<number> {
    return (await stat(this.logPath(loop, pass)).catch(absent))?.size ?? 0;
  }

  /** Writing at an offset makes a chunk that is sent twice harmless. */
  async writeLog(loop: string, pass: number, offset: number, bytes: Buffer): Promise<void> {
    const path = this.logPath(loop, pass);
    await mkdir(dirname(path), { recursive: true });
    await using file = await open(path, constants.O_WRONLY | constants.O_CREAT);
    for (let done = 0; done < bytes.length; ) {
      done += (await file.write(bytes, done, bytes.length - done, offset + done)).bytesWritten;
    }
  }

  /** A negative offset counts from the end. */
  async readLog(loop: string, pass: number, from: number, limit: number): Promise<LogSlice> {
    const size = await this.logSize(loop, pass);
    const offset = from < 0 ? Math.max(0, size + from) : Math.min(from, size);
    const bytes = Buffer.alloc(Math.min(limit, size - offset));
    if (bytes.length === 0) return { bytes, offset, size };
    await using file = await open(this.logPath(loop, pass));
    const { bytesRead } = await file.read(bytes, 0, bytes.length, offset);
    return { bytes: bytes.subarray(0, bytesRead), offset, size };
  }

  private pathOf(loop: string, file: string): string {
    return join(this.dir, "loops", loop, file);
  }

  private logPath(loop: string, pass: number): string {
    return this.pathOf(loop, `passes/${pass}/log.txt`);
  }

  private verdictPath(token: string): string {
    return join(this.dir, "verdicts", `${token}.json`);
  }
}

async function save(path: string, text: string, fsync = false): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, text, { fsync });
}

function absent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
