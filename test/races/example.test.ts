import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { outcomes, startYard } from "../support/index.ts";

const SOLUTION = `export function parsePages(text, count) {
  const pages = text.split(",").flatMap((part) => {
    const [, from, dash, to] = /^(\\d*)(-?)(\\d*)$/.exec(part.trim()) ?? [];
    const [first, last] = [Number(from || 1), Number(dash ? to || count : from)];
    if (!(first >= 1 && first <= last && last <= count)) throw new RangeError("No such pages: " + part);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  return [...new Set(pages)].sort((a, b) => a - b);
}`;

test("examples/race: three real agent CLIs solve it, the cheapest lands, and the report compares them", async () => {
  await using yard = await startYard({
    model: ({ model, turn }) => {
      const usage = { input: 1000, output: model.includes("sonnet") ? 100 : 1000 };
      const shell = `cat > pages.js <<'END'\n// By ${model}.\n${SOLUTION}\nEND`;
      return turn === 1 ? { shell, usage } : { text: "It is written.", usage };
    },
  });
  cpSync(new URL("../../examples/race", import.meta.url), yard.repo.dir, { recursive: true });
  yard.repo.git("add", "-A");
  yard.repo.git("commit", "-m", "Add the example");

  const { code, run } = await yard.run();
  expect([code, outcomes(run)]).toEqual([
    0,
    { "pages-1": "outraced: accepted", "pages-2": "landed: accepted", "pages-3": "outraced: accepted" },
  ]);
  expect(yard.repo.show("pages.js")).toContain("By claude-sonnet-5-6.");
  expect(yard.repo.show("pages.js", "loopyard/race-1/pages-1")).toContain("By claude-opus-5-6.");

  const { stdout: report } = await yard.cli("report");
  expect(report).toContain("pages-2 won. It landed on main.");
  expect(report).toContain("| entry | agent | result | tests | score | passes | cost | time | diff |");
  const row = (start: string) =>
    new RegExp(`\\| ${start} \\| 4/4 \\| none \\| 1 \\| \\$0\\.\\d+ \\| \\w+ \\| 1 file, \\+8 -2 \\|`);
  expect(report).toMatch(row("pages-2 \\| claude \\(claude-sonnet-5-6\\) \\| won"));
  expect(report).toMatch(row("pages-3 \\| codex \\(.+\\) \\| outraced"));
});
