import { expect, test } from "vitest";
import { JobServices } from "./job-services.ts";
import { outlastLostService } from "./lost-service.ts";
import { setupAdvice, unproxiedServices } from "./reach.ts";

const green = { exit: { kind: "exit", code: 0 }, output: "ok", stdout: "", reports: [] };
const lost = { name: "db", image: "postgres:17", ending: "ran out of memory", log: "last words" };

/** `losses` says, for each judge in turn, whether it loses its service. */
function judge(commit: string, losses: boolean[]) {
  const ranOn: string[] = [];
  const result = outlastLostService({ output: { say() {} } }, { commit, base: "base" }, async (on) => ({
    observations: [green],
    holdForTree: true,
    lost: losses[ranOn.push(on) - 1] ? lost : undefined,
  }));
  return { ranOn, result };
}

test("a service that is lost once is nobody's fault", async () => {
  const { ranOn, result } = judge("work", [true, false]);
  expect((await result).observations).toEqual([green]);
  expect(ranOn).toEqual(["work", "work"]);
});

test("a commit that loses a service twice is red, whatever its checks said, if the base keeps it", async () => {
  const { ranOn, result } = judge("work", [true, true, false]);
  expect(await result).toMatchObject({
    holdForTree: false,
    observations: [
      { fault: expect.stringContaining("db ran out of memory"), output: expect.stringContaining("last words") },
    ],
  });
  expect(ranOn).toEqual(["work", "work", "base"]);
});

test.each(["work", "base"])("a service that the base loses too is blamed on no commit (%s)", async (commit) => {
  await expect(judge(commit, [true, true, true]).result).rejects.toThrow(/^The service db .* No agent is to blame/);
});

test.each([
  [false, ["db | starting", "db | a query"]],
  [true, ["db | starting"]],
])("what a service prints once it is ready is kept, but not beside hidden tests (hidden: %s)", async (hidden, kept) => {
  const printed = ["starting", "a query"];
  const running = {
    start: async () => {},
    stopped: async () => lost,
    takeLogs: () => [{ name: "db", text: printed.shift() ?? "" }],
  };
  const said: string[] = [];
  const job = {
    engine: { servicesOf: () => running, serviceImage: async () => ({}) },
    signal: new AbortController().signal,
    output: { say: (text: string) => said.push(text) },
    show() {},
  };
  {
    using services = await JobServices.start(job, {}, { services: { db: {} } }, hidden);
    expect((await services.lost())?.log).toBe(hidden ? "" : "a query");
  }
  expect(said.join("\n").match(/^db \|.*/gm)).toEqual(kept);
});

test("a service's name bypasses the proxy, unless an allowed host ends in it", () => {
  const environment = { services: { db: {}, dev: {} } };
  expect(unproxiedServices(environment, ["pub.dev:443"], { NO_PROXY: "localhost" }).no_proxy).toBe("localhost,db");
  expect(unproxiedServices({}, [], { NO_PROXY: "localhost" })).toEqual({});
});

test("a setup that wanted a service is pointed to `start`", () => {
  const environment = { services: { db: {} } };
  expect(setupAdvice(environment, "connect ECONNREFUSED 127.0.0.1:5432")).toContain("`start`");
  expect([setupAdvice(environment, "SyntaxError"), setupAdvice({}, "ECONNREFUSED")]).toEqual([undefined, undefined]);
});
