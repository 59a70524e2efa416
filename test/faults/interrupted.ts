import { expect } from "vitest";
import { fileLoop, outcomes, type Yard } from "../support/index.ts";

/** Its first pass leaves a draft and waits at `pass-1`, where the test strikes. Any later one finishes. */
export function interruptedLoop(latch) {
  const draft = `[ $LOOPYARD_PASS != 1 ] || { echo half done > draft; ${latch.wait("pass-1")}; }`;
  // With a cap of one, a pass that was cut short and still counted would stop the loop.
  return fileLoop("a", draft, { network: [latch.host], limits: { passes: 1 } });
}

export async function expectNothingLost(yard: Yard, run) {
  expect([run.id, outcomes(run)]).toEqual(["yard-1", { a: "landed: interrupted accepted" }]);
  expect(yard.repo.show("draft", "refs/loopyard/yard-1/a/pass-1")).toBe("half done");
  expect(yard.repo.files()).toEqual(["a.txt", "loopyard.yaml"]);
  expect(yard.repo.subjects().filter((subject) => subject.startsWith("Land "))).toHaveLength(1);
  expect(await yard.containers()).toEqual([]);
}
