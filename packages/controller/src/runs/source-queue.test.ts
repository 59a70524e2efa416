import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { awakeMs } from "@loopyard/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRun } from "../../test/repository.ts";
import { suspend } from "./control.ts";
import { SLOW_SOURCE_MS } from "./source-queue.ts";

/** From now on, the run's URL leads to a server that accepts connections and says nothing. */
async function makeRemoteHang({ run }: Awaited<ReturnType<typeof startRun>>) {
  const server = createServer((socket) => socket.on("error", () => {}).resume());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `git://127.0.0.1:${server.address().port}/project.git`;
  run.facts.spec.source = { kind: "url", url };
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => {
    vi.useRealTimers();
    run.source.hangUp();
    server.close();
  });
  return { url, reached: async (): Promise<Socket> => (await once(server, "connection"))[0] };
}

/** In steps, since the clock takes one long gap for a sleep. */
function pass(ms: number) {
  for (const end = awakeMs() + ms; awakeMs() <= end; ) vi.advanceTimersByTime(500);
}

test("a remote that hangs is named in the status, and the worker gets its order all the same", async () => {
  const yard = await startRun({ kind: "url" });
  const { url, reached } = await makeRemoteHang(yard);
  const order = yard.order("a");
  await reached();
  pass(SLOW_SOURCE_MS);
  expect(await order).toMatchObject({ kind: "baseline" });
  expect(yard.run.view().warnings).toEqual([`Git has been waiting for ${url} for more than 10 s.`]);
});

test("a result that cannot be pushed for a silent remote waits after one try, and the remote is named", async () => {
  const yard = await startRun({ kind: "url" });
  await yard.work("a");
  await yard.work(null);
  const { url, reached } = await makeRemoteHang(yard);
  const publishing = yard.publish();
  await reached();
  pass(30_000);
  await publishing;
  expect(yard.run.view().attention.at(-1).message).toMatch(new RegExp(`${url}.*said nothing for 30 s`));
});

test.each(["kill", "Ctrl-C"])("%s hangs up on a remote, and the result is still to be published", async (how) => {
  const yard = await startRun({ kind: "url" });
  await yard.work("a");
  await yard.work(null);
  const { reached } = await makeRemoteHang(yard);
  const publishing = yard.publish();
  const closed = once(await reached(), "close");
  await Promise.all([how === "kill" ? yard.kill() : suspend(yard.run), publishing, closed]);
  expect(yard.run.facts.publication).toBeUndefined();
});
