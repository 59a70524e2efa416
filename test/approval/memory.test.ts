import { expect, test } from "vitest";
import { shell, startYard } from "../support/index.ts";

test("a scheduled loop has its notes and people's decisions the next night, after `clean` and a restart", async () => {
  const agent = shell(
    `echo more >> nights.txt; echo "Learnt at line $(wc -l < nights.txt)." >> "$LOOPYARD_NOTES_FILE"`,
  );
  const loop = { name: "tidy", prompt: "Tidy.", agent, minPasses: 1, checks: ["true", { approve: true }] };
  await using yard = await startYard({ manifest: { schedule: "0 6 29 2 *", loops: [loop] } });
  async function night() {
    const server = yard.start(["serve", "--port", "0"]);
    await server.untilOutput(/serving at/);
    expect(await yard.cli("run", "--new", "--detach")).toMatchObject({ code: 0 });
    return server;
  }
  const waitsAfter = async (passes: number) =>
    (
      await yard.untilLoop("tidy", (tidy) => tidy.awaitingApproval && tidy.passes.length === passes)
    ).loops[0].head.slice(0, 10);
  const words = `Never touch "vendor/".\n\n${"It is generated, naïvely. ".repeat(140)}Thanks.`;

  const server = await night();
  const rejected = await waitsAfter(1);
  expect(await yard.cli("reject", "tidy", words)).toMatchObject({ code: 0 });
  const approved = await waitsAfter(2);
  expect(await yard.cli("approve", "tidy")).toMatchObject({ code: 0 });
  await yard.until(({ state, published }) => state === "finished" && published);
  expect((await yard.cli("clean")).stdout).toContain("Cleaned 1 run");
  expect(await server.kill("SIGTERM")).toMatchObject({ code: 0 });

  await night();
  await waitsAfter(1);
  const prompt = yard.prompt("tidy", 1, "yard-2");
  expect(prompt).toContain(`- yard-1, commit ${rejected}: (changed nights.txt)\nThe person said:\n${words}\n`);
  expect(prompt).toContain(`approved in earlier runs\n- yard-1, commit ${approved}: (changed nights.txt)\n`);
  expect(prompt).toContain("## Notes from earlier passes\nLearnt at line 1.\nLearnt at line 2.\n");
  const { notes } = await (await yard.api("/runs/yard-2/loops/tidy")).json();
  expect(notes).toBe("Learnt at line 1.\nLearnt at line 2.\nLearnt at line 3.\n");
});
