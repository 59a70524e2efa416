import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startYard } from "../support/index.ts";

test("a loop whose tests read an ignored .env stops with the line to add, and lands once it is added", async () => {
  const secret = "made-up-password";
  const hasEnv = "grep -q ^PASSWORD= .env";
  const manifest = (line: string) => `defaults:
  ${line}
  setup: ${JSON.stringify(`mkdir -p out; if ${hasEnv}; then touch out/setup-saw-it; fi`)}
loops:
  - name: app
    prompt: Work.
    limits: { stuckAfter: 1 }
    agent: ${JSON.stringify(shell(`if ${hasEnv}; then touch agent-saw-it; fi`))}
    checks: [${JSON.stringify(`${hasEnv} && test -f out/setup-saw-it -a -f agent-saw-it || exit 9`)}]
merge:
  checks: [${JSON.stringify(`${hasEnv} && test -f out/setup-saw-it`)}]
`;
  await using yard = await startYard({ files: { ".gitignore": ".env\nout\n", "loopyard.yaml": manifest("") } });
  yard.repo.write({ ".env": `PASSWORD=${secret}\n` });

  const stopped = await yard.cli("run");
  const [{ message, commands }] = (await yard.status()).attention;
  expect(stopped.code).toBe(1);
  expect(message).toMatch(/^app stopped \(stuck\).*\nGit ignores \.env in your checkout/s);
  expect(commands).toContain("loopyard run --continue");
  const line = message.split("\n").at(-1).trim();
  expect(line).toBe("files: [.env]");
  expect(stopped.stdout).toMatch(/ {2}files: \[\.env\]\n[\s\S]* {2}loopyard run --continue\n/);

  yard.repo.commit({ "loopyard.yaml": manifest(line) });
  const { code, run, stdout, stderr } = await yard.run("--continue");

  expect({ code, ...outcomes(run) }).toEqual({ code: 0, app: "landed: unchanged accepted" });
  expect(yard.repo.files()).toEqual([".gitignore", "agent-saw-it", "loopyard.yaml"]);
  const stored = ["redis", "logs", "runs"]
    .flatMap((folder) => readdirSync(join(yard.home, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("");
  expect(stored).toContain('"at":".env"');
  expect((stored + stdout + stderr).includes(secret)).toBe(false);
});

test("on a server, an agent's edits to files sway no verdict, do not last and are never committed", async () => {
  const commit = "git add -f .env config; git -c user.name=a -c user.email=a@example.com commit -qm Mine";
  const agent = byPass(
    `echo MODE=lax > .env; rm config/local/db; touch config/local/lax one; ${commit}`,
    `{ cat .env; ls config/local; } > seen; rm .env; mkdir .env; touch .env/inside; ${commit}`,
  );
  const check = "grep -q lax .env || test -f config/local/lax || test -f seen -a -f .env -a -f config/local/db";
  const files = [
    { from: ".env.test", at: ".env" },
    { from: "../local", at: "config/local" },
  ];
  await using yard = await startYard({
    files: { "config/app": "" },
    manifest: { loops: [{ name: "app", prompt: "Work.", files, agent, checks: [check] }] },
  });
  yard.repo.write({ ".env.test": "MODE=strict\n", "../local/db": "" });
  const [, url] = await yard.start(["serve", "--port", "0"]).untilOutput(/serving at (\S+)/);
  const env = {
    LOOPYARD_SERVER: url,
    LOOPYARD_TOKEN: yard.controller()?.token,
    LOOPYARD_HOME: join(yard.root, "laptop"),
  };

  const { stdout } = await yard.start(["run", "--json"], { env }).ended;
  await yard.start(["pull"], { env }).ended;

  const run = JSON.parse(stdout);
  expect(outcomes(run)).toEqual({ app: "landed: accepted accepted" });
  expect(loopOf(run, "app").passes.map(({ checks }) => checks[0].status)).toEqual(["red", "green"]);
  expect(yard.repo.show("seen")).toBe("MODE=strict\ndb");
  const everCommitted = yard.repo.git("log", "--all", "-m", "--format=", "--name-only").split("\n").filter(Boolean);
  expect([...new Set(everCommitted)].sort()).toEqual(["config/app", "loopyard.yaml", "one", "seen"]);
});

test("setup.timeout stops a setup that hangs, and the message names the key", async () => {
  const loop = fileLoop("app", ":", { setup: { run: "echo waiting; sleep 3600", timeout: "2s" } });
  await using yard = await startYard({ manifest: { loops: [loop] } });

  const { code, run } = await yard.run();

  expect({ code, ...outcomes(run) }).toEqual({ code: 1, app: "setup-failed:" });
  expect(run.attention[0].message).toMatch(/did not finish in 2s.*`setup\.timeout`/);
});
