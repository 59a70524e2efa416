import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, docker, fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";

const ranSetup = (log: string) => log.includes("[loopyard] Running setup");

test("a source that setup builds is judged as built: a break is rejected, and a fix lands", async () => {
  const sum = (operator: string) => `echo 'module.exports = (a, b) => a ${operator} b;' > src/sum.js`;
  const prepared = {
    name: "prepared",
    setup: { run: "npm install --no-package-lock --no-audit", inputs: ["package.json"] },
    agent: byPass(sum("-"), "echo More. >> README.md"),
    checks: [`node -e 'process.exit(require("./dist/sum.js")(2, 3) - 5)'`],
    minPasses: 1,
  };
  const copied = {
    name: "copied",
    setup: "cp -r text out",
    agent: shell("echo right > text/answer"),
    checks: ["grep right out/answer && git diff --exit-code origin/main"],
  };
  await using yard = await startYard({
    files: {
      "package.json": JSON.stringify({
        scripts: { prepare: "git config core.hooksPath .githooks && cp .gitignore .git/hooks/ && cp -r src dist" },
      }),
      ".gitignore": "dist\n",
      "README.md": "Sums.\n",
      "src/sum.js": "module.exports = (a, b) => a + b;\n",
      "text/answer": "wrong\n",
    },
    manifest: { defaults: { prompt: "Work." }, loops: [prepared, copied] },
  });

  const { run, stderr } = await yard.run();

  expect(outcomes(run)).toEqual({ prepared: "landed: regressed accepted", copied: "landed: accepted" });
  expect(yard.repo.files().filter((path) => /^(dist|out)\//.test(path))).toEqual([]);
  expect(yard.log("prepared", 1)).toContain("Setup runs again, since it read src/sum.js, which has changed.");
  expect(ranSetup(yard.log("prepared", 2))).toBe(false);
  expect(stderr).toMatch(
    /warning: copied: Setup has to run again at every pass .* text\/answer\. To make passes faster/,
  );
});

test("loops share one setup while nothing that it read changes, and the gate runs its own", async () => {
  const setup = "cat deps.txt /proc/sys/kernel/random/uuid > installed";
  const loops = ["a", "b", "c"].map((name) => fileLoop(name, `cp installed ${name}.seen; echo more >> ${name}.md`));
  await using yard = await startYard({
    files: { "deps.txt": "one\n", "a.md": "", "b.md": "", "c.md": "" },
    manifest: {
      defaults: { setup },
      loops,
      merge: { checks: ["! cmp -s installed a.seen && ! cmp -s installed b.seen && ! cmp -s installed c.seen"] },
    },
  });

  const { run } = await yard.run();

  expect(Object.values(outcomes(run))).toEqual(Array(3).fill("landed: accepted"));
  expect(new Set(loops.map(({ name }) => yard.repo.show(`${name}.seen`))).size).toBe(1);
  expect(loops.map(({ name }) => [ranSetup(yard.log(name, 1)), loopOf(run, name).warnings])).toEqual(
    Array(3).fill([false, []]),
  );
});

test("a file that setup only asks after, by a name that it computes, neither turns main red nor holds a fix up", async () => {
  const flag = (name: string) => `if [ -e "$(echo ${name} | tr A-Z a-z)" ]; then echo on; else echo off; fi > state`;
  const loops = [
    {
      name: "breaks",
      setup: flag("POISON"),
      agent: byPass("touch poison breaks.txt", "rm poison"),
      checks: ["test -f breaks.txt && grep off state"],
    },
    {
      name: "mends",
      setup: flag("CURE"),
      agent: byPass("touch cure"),
      checks: [{ score: "grep -c on state; true", atLeast: 1 }],
    },
    {
      name: "needs",
      setup: flag("NEEDED"),
      agent: byPass("touch needed; echo on > wanted"),
      checks: ["cmp wanted state"],
      minPasses: 1,
    },
  ];
  await using yard = await startYard({
    files: { wanted: "off\n" },
    manifest: {
      defaults: { prompt: "Work." },
      loops: loops.map((loop, at) => ({ ...loop, after: at ? [loops[at - 1].name] : [] })),
    },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({
    breaks: "landed: accepted accepted",
    mends: "landed: accepted unchanged",
    needs: "landed: accepted",
  });
  expect(loopOf(run, "breaks").passes[1].mode).toBe("resolve");
  expect(yard.repo.git("log", "--first-parent", "--format=%h", "--", "poison")).toBe("");
  expect(run.loops.flatMap(({ checks }) => checks.flatMap(({ flaky }) => flaky ?? []))).toEqual([]);
});

test("two loops whose sources build apart and not together do not both land", async () => {
  const part = (name: string) => fileLoop(name, `echo 6 > parts/${name}`, { limits: { passes: 1 } });
  await using yard = await startYard({
    files: { "parts/base": "0\n" },
    manifest: {
      defaults: { setup: "cat parts/* | awk '{ sum += $1 } END { print sum }' > total" },
      loops: [part("a"), part("b")],
      merge: { checks: ['test "$(cat total)" -lt 10'] },
    },
  });

  const { run } = await yard.run();

  expect(Object.values(outcomes(run)).sort()).toEqual(["landed: accepted", "merge-failed: accepted"]);
  expect(yard.repo.files().filter((path) => path.startsWith("parts/"))).toHaveLength(2);
});

test("a check that reads the history is run on the very commit that lands", async () => {
  const check = `test -f a.txt && ! git log -1 --format=%s | grep '^Land'`;
  const loop = fileLoop("a", ":", { checks: [check], limits: { passes: 1 } });
  await using yard = await startYard({ manifest: { loops: [loop] } });
  const base = yard.repo.head();

  const { run } = await yard.run();

  expect([outcomes(run), yard.repo.head()]).toEqual([{ a: "merge-failed: accepted" }, base]);
});

test("a setup that runs at every pass leaves only its latest results, and `kill` ends one in hand", async () => {
  await using latch = await startLatch();
  const setup = `cp count built; if grep -q 5 count; then ${latch.wait("setup")}; fi`;
  const loop = { name: "a", prompt: "Count.", setup, agent: shell('echo "$LOOPYARD_PASS" > count'), checks: ["false"] };
  await using yard = await startYard({
    files: { count: "0\n" },
    manifest: {
      loops: [{ ...loop, network: [latch.host] }, fileLoop("b", latch.wait("b"), { network: [latch.host] })],
    },
  });
  yard.startRun();
  await latch.reached("setup");

  // Those of the base, of passes 3 and 4, and of pass 5, which is in hand.
  const results = join(yard.home, "worker", "engine", "results");
  await expect.poll(() => readdirSync(results), { timeout: 60_000 }).toHaveLength(4);
  await yard.cli("kill", "a");
  await latch.left("setup");

  latch.release("b");
  const run = await yard.until(({ state }) => state === "finished");
  expect(outcomes(run).a).toBe("killed: accepted accepted accepted accepted interrupted");
  const filters = encodeURIComponent(JSON.stringify({ label: [`loopyard.installation=${yard.workerId()}`] }));
  await expect.poll(async () => (await docker(`/volumes?filters=${filters}`)).Volumes, { timeout: 60_000 }).toEqual([]);
});

test("a registry that is down for a while blames no pass, and one that stays down pauses the run", async () => {
  const answers = [200, 503, 503, 200];
  const host = await listen(createServer((_, response) => response.writeHead(answers.shift() ?? 503).end()));
  const setup = { run: `curl -fsS http://${host}/ && cp count built`, timeout: "20s" };
  const agent = shell('echo "$LOOPYARD_PASS" > count');
  const loop = { name: "a", prompt: "Count.", setup, network: [host], agent, checks: ["test -f built"], minPasses: 1 };
  await using yard = await startYard({ files: { count: "0\n" }, manifest: { loops: [loop] } });
  yard.startRun();

  const run = await yard.until(({ pause }) => pause);

  expect(outcomes(run)).toEqual({ a: "paused: accepted" });
  expect(run.pause.message).toMatch(/no agent is to blame.*503/);
  answers.push(200);
  await yard.cli("resume");
  expect(outcomes(await yard.until(({ state }) => state === "finished"))).toEqual({ a: "landed: accepted" });
});

test("generated code can be committed, a shared setup keeps each loop's limits, and a new tag is seen", async () => {
  await using latch = await startLatch();
  latch.release("registry");
  const generates = {
    name: "generates",
    setup: "for name in $(ls spec); do mkdir -p gen/$name; cp spec/$name gen/$name/code; done",
    agent: byPass("echo b > spec/b", "echo helps > gen/b/helper"),
    checks: ["git ls-files --error-unmatch gen/b/code gen/b/helper"],
  };
  const setup = latch.wait("registry");
  const loops = [
    fileLoop("barred", ":", { setup }),
    fileLoop("allowed", ":", { setup, network: [latch.host] }),
    fileLoop("tagged", ":", { setup: "git describe --tags > version" }),
  ];
  await using yard = await startYard({
    files: { "spec/a": "a\n", "gen/a/code": "a\n" },
    manifest: { defaults: { prompt: "Work." }, loops: [...loops, generates] },
  });
  expect(outcomes((await yard.run()).run)).toMatchObject({
    generates: "landed: accepted accepted",
    allowed: "landed: accepted",
    barred: "setup-failed:",
    tagged: "setup-failed:",
  });

  yard.repo.git("tag", "v1");

  expect(outcomes((await yard.run("--continue")).run).tagged).toBe("landed: accepted");
});
