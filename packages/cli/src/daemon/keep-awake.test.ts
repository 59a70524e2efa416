import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { keepAwake } from "./keep-awake.ts";

const PATIENT = { timeout: 60_000, interval: 10 };

/** Runs with this script in place of the system's own program. */
function startWith(script: string, isBusy: () => boolean) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-awake-"));
  for (const name of ["caffeinate", "systemd-inhibit"])
    writeFileSync(join(dir, name), `#!/bin/sh\ncd '${dir}'\n${script}\n`, { mode: 0o755 });
  writeFileSync(join(dir, "calls"), "");
  const log = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const stop = keepAwake(isBusy, log, { env: { PATH: `${dir}:${process.env.PATH}` }, lookMs: 5, lingerMs: 0 });
  onTestFinished(() => stop().then(() => rmSync(dir, { recursive: true })));
  return { log, calls: () => readFileSync(join(dir, "calls"), "utf8") };
}

test("the machine is kept awake while there is work, and no longer", async () => {
  let busy = true;
  const { calls } = startWith('echo held >> calls; for last; do :; done; "$last"; echo released >> calls', () => busy);
  await expect.poll(calls, PATIENT).toBe("held\n");
  busy = false;
  await expect.poll(calls, PATIENT).toBe("held\nreleased\n");
});

test("a refusal is logged, and not asked for again", async () => {
  const isBusy = vi.fn(() => true);
  const { calls, log } = startWith("echo asked >> calls; echo Access denied >&2; exit 1", isBusy);
  await expect.poll(() => log.info.mock.calls[0]?.[0], PATIENT).toMatchObject({ said: "Access denied" });
  isBusy.mockClear();
  await expect.poll(() => isBusy.mock.calls.length, PATIENT).toBeGreaterThan(2);
  expect(calls()).toBe("asked\n");
});
