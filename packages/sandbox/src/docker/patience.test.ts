import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { fakeTime } from "../../../core/test/time.ts";
import { follow } from "../images/fetch.ts";
import { connectDocker } from "./client.ts";
import { Patience } from "./patience.ts";

/** What a promise has come to so far. */
function track(promise: Promise<unknown>) {
  const seen = { outcome: "waiting" };
  promise.then(
    () => Object.assign(seen, { outcome: "done" }),
    (error) => Object.assign(seen, { outcome: `${error.name}: ${error.message}` }),
  );
  return seen;
}

test("a request to an engine that takes connections and says nothing fails after a minute", async () => {
  const engine = createServer().listen(0, "127.0.0.1");
  await once(engine, "listening");
  onTestFinished(() => void engine.close().closeAllConnections());
  vi.stubEnv("DOCKER_HOST", `tcp://127.0.0.1:${(engine.address() as AddressInfo).port}`);
  const docker = connectDocker();
  vi.unstubAllEnvs();
  const time = fakeTime();

  const request = track(docker.listContainers());
  await once(engine, "request");
  await time.pass(58);
  expect(request.outcome).toBe("waiting");
  await time.pass(3);
  expect(request.outcome).toMatch(/engine has stopped answering/);
});

test("while the engine answers pings, a request has half an hour, and a stream any time", async () => {
  const time = fakeTime();
  const [request, stream] = [vi.fn(), vi.fn()];
  new Patience(async () => {}, request);
  new Patience(async () => {}, stream).streaming();
  await time.pass(29 * 60);
  expect(request).not.toHaveBeenCalled();
  await time.pass(2 * 60);
  expect(request.mock.calls).toEqual([[expect.objectContaining({ message: expect.stringMatching(/for 30m/) })]]);
  expect(stream).not.toHaveBeenCalled();
});

test.each([
  ["stalls", 15, false, /^ImageError: Pulling failed: nothing happened for 15m/],
  ["never ends", 120, true, /^ImageError: Pulling failed: it did not finish in 2h/],
])("a pull or build that %s is given up after %i minutes", async (_, minutes, talks, outcome) => {
  const time = fakeTime();
  const events = new PassThrough();
  const pull = track(follow(Promise.resolve(events), "Pulling failed", () => {}));
  const letPass = async (count: number) => {
    for (let minute = 0; minute < count; minute++) {
      if (talks && !events.destroyed) events.write('{"status":"Retrying"}\n');
      await time.pass(60);
    }
  };
  await letPass(minutes - 1);
  expect(pull.outcome).toBe("waiting");
  await letPass(2);
  expect(pull.outcome).toMatch(outcome);
});
