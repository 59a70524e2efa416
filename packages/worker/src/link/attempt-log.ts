import { type FileHandle, open, rm } from "node:fs/promises";
import { LIMITS } from "@loopyard/core";

const KEEP = LIMITS.logEndBytes;
const CHUNK_BYTES = 1024 * 1024;
const FLUSH_MS = 100;

/** Sends a log's first 25 MB as they come. The rest goes round a ring on disk, whose last 25 MB are sent at the end. */
export class AttemptLog {
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  private midLine = false;
  private taken = 0;
  private sent = 0;
  private ring: FileHandle | undefined;
  private ringBytes = 0;
  private flushing = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly send: (offset: number, bytes: Buffer) => Promise<unknown>,
    private readonly ringFile: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Awaiting the result slows a fast writer down to what can be stored. */
  write(text: string): Promise<void> | undefined {
    if (text === "") return undefined;
    this.midLine = !text.endsWith("\n");
    const bytes = Buffer.from(text);
    this.pending.push(bytes);
    this.pendingBytes += bytes.length;
    if (this.pendingBytes >= CHUNK_BYTES) return this.flush();
    this.timer ??= setTimeout(() => void this.flush(), FLUSH_MS);
    return undefined;
  }

  /** A line from Loopyard itself. */
  say(line: string): void {
    void this.write(`${this.midLine ? "\n" : ""}[loopyard] ${line}\n`);
  }

  async close(): Promise<void> {
    await this.flush();
    if (!this.ring) return;
    await this.sendRing(this.ring).catch(this.onFailure);
    await this.ring.close();
    this.ring = undefined;
    await rm(this.ringFile, { force: true });
  }

  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const bytes = Buffer.concat(this.pending);
    this.pending = [];
    this.pendingBytes = 0;
    // A log that cannot be stored must not cost the pass.
    this.flushing = this.flushing.then(() => this.store(bytes)).catch(this.onFailure);
    return this.flushing;
  }

  private async store(bytes: Buffer): Promise<void> {
    const head = bytes.subarray(0, Math.max(0, KEEP - this.taken));
    this.taken += bytes.length;
    await this.forward(head);
    for (let rest = bytes.subarray(head.length); rest.length > 0; ) {
      this.ring ??= await open(this.ringFile, "w+");
      const position = this.ringBytes % KEEP;
      const { bytesWritten } = await this.ring.write(rest, 0, Math.min(rest.length, KEEP - position), position);
      this.ringBytes += bytesWritten;
      rest = rest.subarray(bytesWritten);
    }
  }

  private async sendRing(ring: FileHandle): Promise<void> {
    const dropped = Math.max(0, this.ringBytes - KEEP);
    if (dropped > 0)
      await this.forward(
        Buffer.from(`\n[loopyard] ${dropped} bytes left out: a log keeps its first and last 25 MB.\n`),
      );
    const buffer = Buffer.alloc(CHUNK_BYTES);
    for (let at = dropped; at < this.ringBytes; ) {
      const length = Math.min(CHUNK_BYTES, this.ringBytes - at, KEEP - (at % KEEP));
      await ring.read(buffer, 0, length, at % KEEP);
      await this.forward(buffer.subarray(0, length));
      at += length;
    }
  }

  private async forward(bytes: Buffer): Promise<void> {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const chunk = bytes.subarray(at, at + CHUNK_BYTES);
      await this.send(this.sent, chunk);
      this.sent += chunk.length;
    }
  }
}
