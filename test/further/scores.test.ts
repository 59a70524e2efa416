import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { byPass, loopOf, outcomes, startYard } from "../support/index.ts";

const EXAMPLE = fileURLToPath(new URL("../../examples/faster", import.meta.url));

const FAST = `export function commonest(text, limit) {
  const counts = new Map();
  for (const word of text.toLowerCase().match(/[a-z']+/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, limit);
}`;

test("the example of an open-ended score keeps a real gain, drops the rest, and lands its best at the cap", async () => {
  const paths = readdirSync(EXAMPLE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = Object.fromEntries(paths.map((path) => [relative(EXAMPLE, path), readFileSync(path, "utf8")]));
  const manifest = parse(files["loopyard.yaml"]);
  const [loop] = manifest.loops;
  loop.limits.passes = 3;
  loop.agent = byPass(
    `cat > src/words.js <<'END'\n${FAST}\nEND\ngit commit -qam 'Count in one go'`,
    "git show HEAD^:src/words.js > src/words.js; git commit -qam 'Count word by word'",
    "true",
  );
  await using yard = await startYard({ manifest, files });

  const { run, code } = await yard.run();

  expect([code, outcomes(run)]).toEqual([0, { words: "landed: accepted dropped unchanged" }]);
  expect(yard.repo.show("src/words.js")).toBe(FAST);
  const { score, passes, detail } = loopOf(run, "words");
  const [kept, dropped] = passes;
  expect(score).toMatchObject({ best: kept.score.value, bestPass: 1, ended: "pass-limit", samples: 5 });
  expect(kept.score.best - kept.score.value).toBeGreaterThan(kept.score.margin);
  expect(detail).toContain(`It landed on main. Its score went from ${score.base} to ${score.best}, with pass 1.`);
  expect(yard.repo.head(dropped.ref)).toBe(dropped.commit);
  expect(yard.prompt("words", 3, run.id)).toContain(
    `| 1 | ${score.best} | kept | Count in one go |\n| 2 | ${dropped.score.value} | dropped | Count word by word |`,
  );
});
