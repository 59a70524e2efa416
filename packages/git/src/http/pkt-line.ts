// Git's framing: four hex digits of length, which count themselves, then the data.
import { InputError } from "@loopyard/core";

export const FLUSH = "0000";
const MAX_HEAD_BYTES = 4 * 1024 * 1024;

export function pktLine(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, "0") + text;
}

/** Reads up to the first flush. `taken` is every byte read, which may go past it. */
export async function readUntilFlush(chunks: AsyncIterator<Buffer>): Promise<{ lines: string[]; taken: Buffer }> {
  let taken = Buffer.alloc(0);
  const need = async (bytes: number): Promise<void> => {
    if (bytes > MAX_HEAD_BYTES) throw new InputError("The push names too many refs.");
    while (taken.length < bytes) {
      const next = await chunks.next();
      if (next.done) throw new InputError("The push ended before its list of refs did.");
      taken = Buffer.concat([taken, next.value]);
    }
  };

  const lines: string[] = [];
  for (let at = 0; ; ) {
    await need(at + 4);
    const digits = taken.toString("latin1", at, at + 4);
    if (digits === FLUSH) return { lines, taken };
    const length = Number(`0x${digits}`);
    if (!(length > 4)) throw new InputError("The push is not in git's protocol.");
    await need(at + length);
    lines.push(taken.toString("utf8", at + 4, at + length));
    at += length;
  }
}
