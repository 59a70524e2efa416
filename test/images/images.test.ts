import { expect, test } from "vitest";
import { fileLoop, loopOf, outcomes, shell, startYard } from "../support/index.ts";

const BASE = process.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm";

const SERVER = `const page = "<body><script>document.write('sum=' + (40 + 2))</script>";
require("node:http").createServer((_, response) => response.setHeader("content-type", "text/html").end(page)).listen(8080);`;

test("in an image built from a Dockerfile, a headless browser reads a server that `start` brought up", async () => {
  const browse = "chromium --headless --no-sandbox --dump-dom http://localhost:8080/ | grep -o sum=42";
  const loop = {
    name: "browser",
    prompt: "Look.",
    image: { build: "image/Dockerfile" },
    start: "node server.cjs & until curl -so /dev/null localhost:8080; do sleep 0.1; done",
    agent: shell(`${browse} > seen.txt`),
    checks: [`test -f seen.txt && ${browse}`],
    limits: { passes: 1 },
  };
  // The image is built once for each engine.
  const install = "apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io chromium";
  const dockerfile = `FROM ${BASE}\nRUN apt-get update && ${install}\n`;
  const yard = await startYard({
    manifest: { loops: [loop] },
    files: { "server.cjs": SERVER, "image/Dockerfile": dockerfile },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ browser: "landed: accepted" });
  expect(yard.repo.show("seen.txt")).toBe("sum=42");
}, 900_000);

test("an image that cannot work is refused with the reason, and a build shows its progress", async () => {
  const yard = await startYard({
    manifest: {
      loops: [
        fileLoop("gitless", ":", { image: { build: "gitless/Dockerfile" } }),
        fileLoop("broken", ":", { image: { build: "broken/Dockerfile" } }),
      ],
    },
    files: {
      "gitless/Dockerfile": `FROM ${BASE}\nRUN rm -f /usr/bin/git /usr/local/bin/git\n`,
      // Progress is sampled, so the step lasts long enough to be seen.
      "broken/Dockerfile": `FROM ${BASE}\nRUN echo Compiling part $((1 + 1)) && sleep 4 && exit 7\n`,
    },
  });

  const { code, run, stderr } = await yard.run();

  expect({ code, ...outcomes(run) }).toEqual({ code: 1, gitless: "setup-failed:", broken: "setup-failed:" });
  expect(loopOf(run, "gitless").detail).toContain("cannot be a sandbox: it has no git");
  expect(loopOf(run, "broken").detail).toMatch(/Building Dockerfile failed: .* 7.*Compiling part 2/s);
  expect(stderr).toMatch(/^broken: .*Getting the image: Compiling part 2$/m);
});
