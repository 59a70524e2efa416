import { existsSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "@loopyard/core";
import { expect, test, vi } from "vitest";
import { tempDir } from "../../../git/test/helpers.ts";
import { AttemptLog } from "./attempt-log.ts";

const END = LIMITS.logEndBytes;

/** `refuses` says which chunks the controller does not take. */
function openLog(refuses = (_chunk: Buffer) => false) {
  const ring = join(tempDir(), "ring");
  const chunks: Buffer[] = [];
  const failures: unknown[] = [];
  let size = 0;
  const send = async (offset: number, bytes: Buffer) => {
    if (refuses(bytes)) throw new Error("The controller's disk is full.");
    if (offset !== size) throw new Error(`A chunk for offset ${offset} came at ${size}.`);
    chunks.push(Buffer.from(bytes));
    size += bytes.length;
  };
  const log = new AttemptLog(send, ring, (error) => failures.push(error));
  return { log, ring, failures, stored: () => Buffer.concat(chunks).toString() };
}

/** Numbered lines of 1 KB, so that a part in the wrong place shows. */
const lines = (bytes: number) =>
  Array.from({ length: Math.ceil(bytes / 1024) }, (_, index) => `${index}\n`.padStart(1024, ".")).join("");

test("output is sent while the attempt runs, and Loopyard's own words start a line", async () => {
  const { log, stored } = openLog();
  log.write("héllo");
  log.say("One.");
  log.say("Two.");
  await vi.waitFor(() => expect(stored()).toBe("héllo\n[loopyard] One.\n[loopyard] Two.\n"), { timeout: 30_000 });
});

test("a log that fits its two ends is kept whole", async () => {
  const { log, stored, failures } = openLog();
  const text = lines(END + 5_000);
  await log.write(text);
  await log.close();
  expect([stored() === text, failures]).toEqual([true, []]);
});

test("a longer log keeps its start and its end, says what is left out, and leaves no file", async () => {
  const { log, stored, ring, failures } = openLog();
  const text = lines(2 * END + 3_000_000);
  for (let at = 0; at < text.length; at += 700_001) await log.write(text.slice(at, at + 700_001));
  await log.close();

  const kept = stored();
  expect(kept.slice(END, -END)).toMatch(new RegExp(`^\n\\[loopyard\\] ${text.length - 2 * END} bytes left out: .*\n$`));
  // Compared as booleans, since a diff of this size would never end.
  expect([kept.startsWith(text.slice(0, END)), kept.endsWith(text.slice(-END))]).toEqual([true, true]);
  expect([existsSync(ring), failures]).toEqual([false, []]);
});

test("a chunk that cannot be stored is reported, and the log goes on with no hole", async () => {
  const { log, stored, failures } = openLog((chunk) => chunk.includes("."));
  await log.write(lines(1024 * 1024));
  log.write("later\n");
  await log.close();
  expect([stored(), failures.length]).toEqual(["later\n", 1]);
});
