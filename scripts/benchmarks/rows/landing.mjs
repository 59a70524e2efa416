import { bashRival } from "../support/commands.mjs";
import { countingLoop, loopNames, PROJECT } from "../support/project.mjs";
import { secondsOf } from "../support/statistics.mjs";
import { openYard } from "../support/yard.mjs";

const GATE = "sleep 5";

export const landing = {
  name: "landing",
  targets: { "all landed": { ratio: 0.2 } },
  async measure(scratch, size) {
    const names = loopNames(size(16, 2));
    // An approval holds each loop back until all are ready.
    const loops = names.map((name) => countingLoop(name));
    for (const { checks } of loops) checks.push({ approve: true });
    const yard = await openYard(scratch, { merge: { checks: [GATE] }, loops });
    const running = yard.run();
    await Promise.race([running, yard.until((run) => run.loops.every(({ awaitingApproval }) => awaitingApproval))]);
    const approve = async (name) => {
      if (!(await yard.api(`/loops/${name}/approve`, {}))) throw new Error(`${name} could not be approved.`);
    };
    const value = await secondsOf(() => Promise.all([running, ...names.map(approve)]));

    const repo = await scratch.repo(PROJECT);
    await bashRival(repo, "ready", ...names);
    const baseline = await secondsOf(() => bashRival(repo, "land", GATE, ...names));
    return {
      "all landed": { value, baseline, unit: "s" },
      "gate runs": { value: (await running).mergeQueue.gateRuns, baseline: names.length },
    };
  },
};
