import { createHash } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { run } from "../../scripts/setup/machine.mjs";
import { byPass, fileLoop, outcomes, startYard, writeFiles } from "../support/index.ts";
import { conformance } from "./conformance.ts";
import { startTestEngine, type TestEngine } from "./engines.ts";

const ENGINES = [
  { kind: "docker-28", rootless: false, title: /Docker (2[89]|[3-9]\d)\.\S+\n/ },
  { kind: "podman", rootless: false, title: /Podman 5\.\S+\n/ },
  { kind: "docker-28", rootless: true, title: /Docker \S+, rootless\n/ },
  { kind: "podman", rootless: true, title: /Podman \S+, rootless\n/ },
] as const;

/** Its node_modules is large enough to be shared, on an engine that can. */
const SETUP = `mkdir -p deps node_modules/a && cp seed deps/seed &&
  node -e 'fs.writeFileSync("node_modules/a/large", Buffer.alloc(17e6))'`;
const REINSTALL = "test -s node_modules/a/large && rm -rf node_modules && mkdir -p node_modules/b";
const NOTE_MOUNTS = 'grep -c /opt/loopyard/workspace /proc/mounts > "shared-$LOOPYARD_LOOP.txt"; true';

/** Its first pass leaves files that only their owner can read or remove, and its second has to see a new prompt. */
const LOOP = {
  name: "a",
  prompt: "Make done.txt.",
  setup: SETUP,
  protect: ["check.sh"],
  checks: [`sh check.sh && ${REINSTALL}`, `node -e 'fetch("http://localhost:8080")'`],
  agent: byPass(
    `! touch check.sh && ${REINSTALL} && touch deps/mine && umask 077 && mkdir own && cp deps/seed own/half.txt &&
     git add own && git commit -qm "Half way" && echo "a note from pass 1" > "$LOOPYARD_NOTES_FILE"`,
    `grep -q "a note from pass 1" "$LOOPYARD_PROMPT_FILE" && git diff --quiet &&
     test "$(ls node_modules)" = b && mv own/half.txt done.txt; ${NOTE_MOUNTS}`,
  ),
};
const FILES = { seed: "seed\n", ".gitignore": "deps\n", "check.sh": 'test "$(cat done.txt)" = "$(cat deps/seed)"\n' };

describe.each(ENGINES)("$kind, rootless: $rootless", ({ kind, rootless, title }) => {
  let engine: TestEngine;
  beforeAll(async () => {
    engine = await startTestEngine(kind, rootless);
    vi.stubEnv("DOCKER_HOST", engine.host);
    vi.stubEnv("LOOPYARD_BASE_IMAGE", engine.image);
  }, 900_000);
  afterAll(() => {
    vi.unstubAllEnvs();
    return engine?.stop();
  });

  /** A yard whose engine is named only by the current Docker context. */
  async function yardWith(manifest: object) {
    const yard = await startYard({ manifest, files: FILES, user: engine.user });
    const id = createHash("sha256").update("chosen").digest("hex");
    writeFiles(join(yard.root, ".docker"), {
      "config.json": JSON.stringify({ currentContext: "chosen" }),
      [`contexts/meta/${id}/meta.json`]: JSON.stringify({
        Name: "chosen",
        Endpoints: { docker: { Host: engine.host } },
      }),
    });
    run("chmod", ["-R", "a+rX", join(yard.root, ".docker")]);
    Object.assign(yard.env, {
      DOCKER_HOST: undefined,
      HOME: yard.root,
      TMPDIR: yard.root,
      PATH: "/usr/local/bin:/usr/bin:/bin",
    });
    return yard;
  }

  // This process is root, which a rootless engine cannot serve.
  if (!rootless) conformance();

  test("a loop lands, and an unknown runtime is refused first", async () => {
    const hasGvisor = kind === "docker-28" && !rootless;
    // gVisor always gives this made-up version.
    const underGvisor = "grep -q '4.4.0 #1 SMP Sun Jan 10' /proc/version";
    const gvisorLoop = fileLoop("gvisor", `${underGvisor} && ${REINSTALL} || exit; ${NOTE_MOUNTS}`, {
      setup: `${SETUP} && ${underGvisor}`,
      runtime: "runsc",
      checks: [`${underGvisor} && test -f gvisor.txt -a -f seed -a -s node_modules/a/large`],
    });
    const gvisorLoops = hasGvisor ? [gvisorLoop, fileLoop("hidden", ":", { runtime: "runsc-overlay" })] : [];
    const command = ["node", "-e", "http.createServer((_, reply) => reply.end()).listen(8080)"];
    const services = { web: { image: engine.image, command, port: 8080 } };
    await using yard = await yardWith({ loops: [{ ...LOOP, services }, ...gvisorLoops] });
    writeFiles(yard.repo.dir, { "kata.yaml": JSON.stringify({ loops: [fileLoop("b", ":", { runtime: "kata" })] }) });
    run("chmod", ["a+r", join(yard.repo.dir, "kata.yaml")]);
    const refused = await yard.cli("run", "kata.yaml");
    expect(refused).toMatchObject({ code: 3, stderr: expect.stringMatching(/no runtime "kata". It has: .*runc/) });
    expect(refused.stderr.replace(/ has no runtime.*/, "")).toMatch(title);

    const { run: result, stderr } = await yard.run();

    expect(outcomes(result)).toEqual({
      a: "landed: accepted accepted",
      ...(hasGvisor && { gvisor: "landed: accepted", hidden: "setup-failed:" }),
    });
    expect(yard.repo.show("done.txt")).toBe("seed");
    // A rootless engine cannot mount an overlay, and copies.
    expect(yard.repo.show("shared-a.txt")).toBe(rootless ? "0" : "1");
    if (hasGvisor) expect(yard.repo.show("shared-gvisor.txt")).toBe("1");
    if (hasGvisor) expect(stderr).toContain("runsc-overlay hides what a container writes");
    if (engine.user) expect(run("find", [yard.home, "!", "-uid", String(engine.user.uid)])).toBe("");
  });
});
