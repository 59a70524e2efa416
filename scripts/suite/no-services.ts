// Runs before each file of unit tests. It puts a trap where each service would be, so that a test which reaches for
// one fails on every machine, even if the code under test swallows the error.
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, afterEach } from "vitest";

const PROGRAMS = {
  redis: ["redis-server"],
  engine: ["docker"],
  browser: ["chromium", "chromium-browser", "google-chrome"],
  lfs: ["git-lfs"],
  root: ["dockerd", "mount", "nsenter", "apt-get"],
};

const traps = mkdtempSync(join(tmpdir(), "traps-"));
const record = join(traps, "reached");
const advice = (what: string, need: string): string =>
  `A unit test reached for ${what}. If it needs that, name its file NAME.${need}.test.ts.`;

writeFileSync(record, "");
for (const [need, programs] of Object.entries(PROGRAMS)) {
  for (const program of programs) {
    const script = `#!/bin/sh\necho '${advice(program, need)}' | tee -a "\${0%/*}/reached" >&2\nexit 1\n`;
    writeFileSync(join(traps, program), script, { mode: 0o755 });
  }
}
const engine = createServer((socket) => {
  appendFileSync(record, `${advice("the Docker engine", "engine")}\n`);
  socket.destroy();
});
await once(engine.listen(join(traps, "docker.sock")), "listening");

const { PATH } = process.env;
process.env.PATH = `${traps}${delimiter}${PATH}`;
process.env.DOCKER_HOST = `unix://${engine.address()}`;

function failIfReached(): void {
  const [first] = readFileSync(record, "utf8").split("\n");
  writeFileSync(record, "");
  if (first) throw new Error(first);
}

afterEach(failIfReached);
afterAll(() => {
  process.env.PATH = PATH;
  engine.close();
  try {
    failIfReached();
  } finally {
    rmSync(traps, { recursive: true });
  }
});
