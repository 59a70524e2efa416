import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  byPass,
  docker,
  fileLoop,
  loopOf,
  MODEL_KEY,
  outcomes,
  shell,
  startLatch,
  startYard,
  TestRepo,
} from "../support/index.ts";

test("a sandbox is unprivileged, has no network and holds no credential, while its agent reaches the model", async () => {
  await using latch = await startLatch();
  const look = `{ id -u; grep -E '^(CapEff|NoNewPrivs)' /proc/self/status; ls /sys/class/net; ls -A; env; } > seen.txt; ${latch.wait("in")}`;
  const loop = {
    name: "look",
    prompt: "Look.",
    agent: { kind: "claude" },
    network: [latch.host],
    checks: ["test -f seen.txt"],
  };
  await using yard = await startYard({
    manifest: { loops: [loop] },
    model: ({ turn }) => (turn === 1 ? { shell: look } : { text: "Seen." }),
    env: { SHELL_SECRET: "from-the-shell", ANTHROPIC_API_KEY: "a-bare-key" },
  });
  yard.repo.write({ ".env": "SECRET=untracked" });
  const running = yard.startRun();
  await latch.reached("in");
  const sandbox = (await yard.containers()).find(({ Labels }) => Labels["loopyard.role"] === "sandbox");
  const inspected = await docker(`/containers/${sandbox?.Id}/json`);
  latch.release("in");
  const { run } = await running.result();

  expect(inspected.HostConfig).toMatchObject({
    NetworkMode: "none",
    CapDrop: ["ALL"],
    Init: true,
    Memory: 4 * 2 ** 30,
  });
  expect(inspected.HostConfig.PidsLimit).toBeGreaterThan(0);
  const seen = yard.repo.show("seen.txt");
  expect(seen).toMatch(/^[1-9]\d*\nCapEff:\s+0+\nNoNewPrivs:\s+1\nlo\n/);
  for (const secret of [MODEL_KEY, "from-the-shell", "a-bare-key", "docker.sock", "\n.env\n"]) {
    expect(seen + JSON.stringify(inspected)).not.toContain(secret);
  }
  expect(yard.model?.requests.map(({ headers }) => headers["x-api-key"])).toEqual([MODEL_KEY, MODEL_KEY]);
  expect(loopOf(run, "look").spendUsd).toBeGreaterThan(0);
});

test("only a verdict on the commit ends a loop, and every pass starts empty", async () => {
  const files = { "test/sum.test.js": "exit 0\n", ".gitignore": "ignored.txt\n" };
  const loop = (name: string, agent: object, check = `test -f ${name}.txt`) => ({
    name,
    prompt: "Go.",
    agent,
    checks: [check],
  });
  const loops = [
    loop("boaster", shell("echo '<promise>COMPLETE</promise>'")),
    { ...loop("hider", shell("touch ignored.txt"), "test -f ignored.txt"), limits: { stuckAfter: 1 } },
    {
      ...loop("editor", byPass("echo 1 > test/sum.test.js; mv test moved; touch editor.txt", "touch editor.txt")),
      protect: ["test/sum.test.js"],
    },
    loop(
      "fresh",
      byPass(
        "touch ~/left /tmp/left first; nohup sleep 4321 >/dev/null 2>&1 &",
        "test ! -e ~/left && test ! -e /tmp/left && ! pgrep -x sleep && touch fresh.txt",
      ),
    ),
  ];
  await using yard = await startYard({ manifest: { loops }, files });

  const { code, run } = await yard.run();

  expect(outcomes(run)).toEqual({
    boaster: "stuck: unchanged unchanged unchanged",
    hider: "stuck: unchanged",
    editor: "landed: tampered accepted",
    fresh: "landed: accepted accepted",
  });
  expect(code).toBe(1);
  expect(loopOf(run, "boaster").passes[0]?.remarks.join()).toContain("claimed to be done");
  expect(yard.log("editor", 1)).toContain("Read-only file system");
  const tampered = loopOf(run, "editor").passes[0];
  expect(yard.repo.head(tampered?.ref as string)).toBe(tampered?.commit);
  expect(yard.prompt("editor", 2)).toMatch(new RegExp(`tampered: test/sum.test.js.*git show ${tampered?.commit}`, "s"));
  expect(yard.repo.show("test/sum.test.js")).toBe("exit 0");
});

test("setup runs once for loops that share it, each gets a copy, and a port reads its source", async () => {
  await using yard = await startYard({ files: { "deps.txt": "v1\n" } });
  TestRepo.create(join(yard.root, "lib"), { "lib.txt": "the source\n" }).write({ "uncommitted.txt": "" });
  const setup = {
    run: "mkdir vendor && cp deps.txt vendor/ && cat /proc/sys/kernel/random/uuid > vendor/id",
    inputs: ["deps.txt"],
  };
  const port = (name: string) => ({
    name,
    prompt: "Port.",
    agent: shell(
      `cp vendor/id ${name}.id; echo poisoned > vendor/deps.txt; ls /ref/lib > ${name}.txt; ! touch /ref/lib/x`,
    ),
    checks: [`test -f ${name}.txt && grep v1 vendor/deps.txt`],
  });
  const empty = {
    name: "empty",
    prompt: "Scaffold.",
    setup: { run: "sh app/install.sh", inputs: ["app/install.sh"] },
    agent: byPass(
      "mkdir app; echo 'echo broken; exit 1' > app/install.sh",
      "echo 'echo exit 0 > app/runner' > app/install.sh",
    ),
    checks: ["test -f app/runner && sh app/runner"],
  };
  const broken = fileLoop("broken", ":", { setup: { run: "echo no such package; exit 1", inputs: ["deps.txt"] } });
  const defaults = { setup, references: [{ from: "../lib", at: "/ref/lib" }] };
  yard.repo.commit({ "loopyard.yaml": JSON.stringify({ defaults, loops: [port("a"), port("b"), empty, broken] }) });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({
    a: "landed: accepted",
    b: "landed: accepted",
    empty: "landed: accepted accepted",
    broken: "setup-failed:",
  });
  expect(yard.repo.show("a.id")).toBe(yard.repo.show("b.id"));
  expect(yard.repo.show("a.txt")).toBe("lib.txt");
  expect(yard.repo.files().filter((path) => /vendor|runner/.test(path))).toEqual([]);
  expect(yard.prompt("empty", 2)).toMatch(/setup failed.*broken/s);
  expect(loopOf(run, "broken").detail).toContain("no such package");
});

test("nothing that an agent does to git or leaves in its tree reaches outside it", async () => {
  await using yard = await startYard({ files: { "kept.txt": "kept\n" } });
  const canary = join(yard.root, "ran-on-the-host");
  const secret = join(yard.root, "secret");
  TestRepo.create(secret, { "key.txt": "a secret of the host\n" });
  const vandal = `
    hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"
    for hook in post-commit post-merge reference-transaction; do printf '#!/bin/sh\\ntouch ${canary} || :\\n' > "$hooks/$hook"; chmod +x "$hooks/$hook"; done
    git config core.fsmonitor 'touch ${canary}; false'
    git commit -q --allow-empty -m vandal; git update-ref refs/heads/main HEAD; git worktree prune
    echo x > kept.txt; git stash; git clean -fdx`;
  const scaffolder = `
    git init -q app; git -C app config filter.evil.clean 'touch ${canary}; cat'; git -C app config core.fsmonitor 'touch ${canary}; false'
    echo '* filter=evil' > app/.gitattributes; echo app > app/index.js; git -C app add .gitattributes`;
  const litterer = `
    ln -s ${secret} link; mkfifo pipe; mkdir locked; echo in > locked/file; chmod 000 locked
    rm "$LOOPYARD_NOTES_FILE"; ln -s ${secret}/key.txt "$LOOPYARD_NOTES_FILE"; ln -s ${secret}/key.txt "$LOOPYARD_BLOCKED_FILE"`;
  const loops = [fileLoop("vandal", vandal), fileLoop("scaffolder", scaffolder), fileLoop("litterer", litterer)];
  const base = yard.repo.commit({ "loopyard.yaml": JSON.stringify({ loops }) });
  const hooks = readdirSync(join(yard.repo.dir, ".git/hooks"));

  const { run } = await yard.run();

  expect(Object.values(outcomes(run))).toEqual(Array(3).fill("landed: accepted"));
  expect(existsSync(canary)).toBe(false);
  expect(readdirSync(join(yard.repo.dir, ".git/hooks"))).toEqual(hooks);
  expect(yard.repo.git("diff", "--name-status", base, "main").split(/\s+/).join(" ")).toBe(
    "A app/.gitattributes A app/index.js A link A litterer.txt A locked/file A scaffolder.txt A vandal.txt",
  );
  expect((await yard.cli("report")).stdout).not.toContain("a secret of the host");

  expect((await yard.cli("clean")).stdout).toContain("Cleaned 1 run");
  expect([readdirSync(join(yard.home, "runs")), readdirSync(join(yard.home, "worker/runs"))]).toEqual([[], []]);
  expect(yard.repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(readFileSync(join(secret, "key.txt"), "utf8")).toBe("a secret of the host\n");
});
