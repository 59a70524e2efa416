import { expect, test } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";

test("`resume` drops what was said of a host's token, and keeps what only the manifest can mend", async () => {
  const simulation = await Simulation.start([{ nature: "honest", steps: 1 }]);
  const refusedHosts = () => simulation.run.loops.get("loop-0").refusedHosts;
  refusedHosts()
    .set("a.example.com", "a.example.com:443 was refused: it is not listed.")
    .set("b.example.com", "b.example.com:443 refused LOOPYARD_SECRET_B (HTTP 401).");

  simulation.record({ type: "resumed", loops: ["loop-0"], revive: true, raise: {} });

  expect([...refusedHosts().keys()]).toEqual(["a.example.com"]);
});
