// Runs vitest with these arguments, fails if it leaves a process, and names the tests that this user cannot run.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkout, say } from "../setup/machine.mjs";
import { endLeftovers } from "./leftovers.mjs";
import { lackingNeeds, NEEDS, needsOf, testFiles } from "./needs.mjs";

/** A controller in the background exits a moment after its last command. */
const GRACE_MS = 15_000;

const args = process.argv.slice(2);
const paths = args.filter((arg) => !arg.startsWith("-")).map((path) => path.replace(/^\.\//, ""));
const named = testFiles().filter((file) => paths.some((path) => file.includes(path)));
const asked = named.length > 0 ? named : testFiles();
const lacking = args.includes("--project=unit") ? [] : lackingNeeds();
const lackOf = (file) => needsOf(file).find((need) => lacking.includes(need));

const status = asked.every(lackOf) ? 0 : await runTests();
for (const need of lacking) {
  const files = asked.filter((file) => lackOf(file) === need);
  if (files.length > 0) say(`not run, since they need ${NEEDS[need]}:\n  ${files.join("\n  ")}`);
}
if (asked.some(lackOf)) say("`sudo scripts/test` runs every test.");
process.exitCode = status;

async function runTests() {
  // Its name is short because sockets lie below it, and some tests enter it as another user.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ly-")));
  chmodSync(folder, 0o755);
  const vitest = spawn(join(checkout, "node_modules/.bin/vitest"), ["run", ...args], {
    cwd: checkout,
    env: { ...process.env, TMPDIR: folder },
    stdio: "inherit",
  });
  // This process stays, to clear up after a run that was interrupted.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => vitest.kill(signal));
  const [code] = await once(vitest, "exit");

  const left = await endLeftovers(folder, GRACE_MS);
  for (const { pid, command, cwd } of left)
    say(`a test left process ${pid} running, now ended: ${command} (in ${cwd})`);
  spawnSync("rm", ["-rf", folder]);
  return left.length > 0 ? 1 : (code ?? 1);
}
