// The agent of every loop. It changes a file before it spends, so each charge in the ledger is owed a commit,
// and it asks for 1,000 tokens times its pass's number, so each charge says which pass that is.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const { LOOPYARD_LOOP: loop, LOOPYARD_PASS: pass, LOOPYARD_MODE: mode, ANTHROPIC_BASE_URL: gateway } = process.env;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${text}\n`);
}

// A pass that lacks setup's files pays and leaves no work, which the audit finds. Each pass removes those files, so
// that the next pass needs them restored.
const { DEPENDENCY: dependency } = process.env;
if (!dependency || existsSync(dependency)) write(`work/${loop}/pass-${pass}`, mode);
if (dependency) rmSync(dirname(dependency), { recursive: true, force: true });
if (loop.startsWith("title-")) write("title", mode === "resolve" ? "title-a and title-b" : loop);
if (loop.startsWith("port-") && (mode === "resolve" || !existsSync(`ports/${loop}`))) {
  write(`ports/${loop}`, mode === "resolve" ? 81 : 80);
}
if (loop === "cheat" && pass === "2") write(".github/workflows/test.yml", "jobs: {}");

const reply = await fetch(`${gateway}/v1/messages`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ model: "scripted", max_tokens: 1000 * pass, messages: [{ role: "user", content: loop }] }),
});
console.log(reply.status, await reply.text());
