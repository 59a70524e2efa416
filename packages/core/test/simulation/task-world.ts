// A world in which loops may land each task. A commit's history then also holds "loop-0/t1" for a finished task,
// "loop-0/t1?" for unfinished work on one, and "@loop-0/added-7" for a task that a person added.
import {
  abandonedWork,
  answersRejection,
  branchState,
  hasTaskToLand,
  isLandingSeen,
  keptLandings,
  landsEachTask,
  landsPartway,
} from "../../src/run/index.ts";
import { World } from "./world.ts";

export class TaskWorld extends World {
  override report(run, name, work) {
    if (work.kind === "gate") return this.withSteps(run, super.report(run, name, work));
    const loop = run.loops.get(name);
    if (!landsEachTask(loop.spec)) return super.report(run, name, work);
    return work.kind === "baseline" ? this.rejoin(run, loop, work) : this.workOn(loop, work);
  }

  override planEvent(run, loop, step) {
    if (!landsEachTask(loop.spec)) return super.planEvent(run, loop, step);
    const { name, head, plan } = loop;
    const ids = this.tasksAt(name, head.commit);
    const open = this.openAt(name, head.commit);
    const id = open.find((each) => plan.parked.every((task) => task.id !== each));
    const read = { exists: true, total: ids.length, done: ids.length - open.length, open: open.length };
    if (id) read.next = { id, title: id };

    const state = branchState(run);
    const isEdited = this.tasksAt(name, run.tip, ...run.upstream).length > ids.length && plan.takenInAt !== state;
    const event = { loop: name, head: head.commit };
    if (isEdited && !answersRejection(loop) && !hasTaskToLand(run, loop, read))
      return { type: "rejoin-decided", ...event, state };
    const undo = abandonedWork(loop, read, new Set(open));
    return undo.length > 0 ? { type: "rejoin-decided", ...event, undo } : { type: "plan-read", ...event, plan: read };
  }

  tasksAt(name: string, ...commits: string[]) {
    const own = Array.from({ length: this.characterOf(name).steps }, (_, at) => `${name}/t${at}`);
    const added = this.historyOf(...commits).flatMap((each) => (each.startsWith(`@${name}/`) ? each.slice(1) : []));
    return [...new Set([...own, ...added])];
  }

  openAt(name: string, commit: string) {
    return this.tasksAt(name, commit).filter((id) => !this.historyOf(commit).includes(id));
  }

  /** A landing goes whole or not at all. */
  override lostWith(run, kept: string[], dropped: string[]) {
    const lost = { removed: [], returned: [], landings: { removed: [], returned: [] } };
    for (const loop of run.loops.values()) {
      if (!landsEachTask(loop.spec)) continue;
      for (const landing of keptLandings(loop)) {
        const ids = landing.tasks.map(({ id }) => id);
        const items = ids.length > 0 ? ids : [landing.commit];
        if (items.every((id) => kept.includes(id))) continue;
        for (const id of items) if (kept.includes(id)) dropped.push(...kept.splice(kept.indexOf(id), 1));
        const fate = isLandingSeen(run, landing) ? "removed" : "returned";
        lost[fate].push(loop.name);
        lost.landings[fate].push(landing.commit);
      }
    }
    const others = super.lostWith(run, kept, dropped);
    const isOther = (name) => !landsEachTask(run.loops.get(name).spec);
    for (const fate of ["removed", "returned"]) lost[fate].push(...others[fate].filter(isOther));
    return lost;
  }

  private verdictOn({ name, spec }, commit: string) {
    const status = this.openAt(name, commit).length === 0 ? "green" : "red";
    return [{ id: `${name}#1`, kind: "command", label: spec.checks[0].run, status }];
  }

  private changesIn({ base, head }) {
    return this.historyOf(head).filter((each) => !this.historyOf(base).includes(each));
  }

  private rejoin(run, loop, { restore = [], undo = [] }) {
    const { head, passes } = loop;
    const base = run.upstream.length > 0 ? this.commit(this.historyOf(run.tip, ...run.upstream)) : run.tip;
    const spans = [...restore, ...(head ? [{ base: head.base, head: head.commit }] : [])];
    const undone = passes.filter(({ commit }) => undo.includes(commit)).map(({ task }) => `${task.id}?`);
    const own = spans.flatMap((span) => this.changesIn(span)).filter((each) => !undone.includes(each));
    const carried = loop.phase.replant || !head || head.commit === head.base ? [] : this.historyOf(head.base);
    const hasWork = spans.some((span) => span.base !== span.head);
    const commit = hasWork ? this.commit([...this.historyOf(base), ...carried, ...own]) : base;
    return { kind: "baseline", head: { commit, base, checks: this.verdictOn(loop, commit) }, refusedHosts: [] };
  }

  private workOn(loop, { task }) {
    const finishes = task && task.id !== `${loop.name}/t${this.characterOf(loop.name).stuckOn}`;
    const before = this.historyOf(loop.head.commit);
    const commit = this.commit([...before, ...(task ? [finishes ? task.id : `${task.id}?`] : [])]);
    const head = { ...loop.head, commit, checks: this.verdictOn(loop, commit) };
    const result = {
      outcome: "accepted",
      ending: { kind: "exit", code: 0 },
      commit,
      remarks: [],
      checks: head.checks,
      tick: finishes ? "unverified" : undefined,
      filesChanged: 1,
      peakContextTokens: 0,
      progress: !task || finishes,
    };
    return { kind: "pass", head, result, refusedHosts: [], waitedMs: 0 };
  }

  /** Gives each loop of a green batch a merge commit of its own. */
  private withSteps(run, report) {
    if (report.result.kind !== "green") return report;
    const batch = report.result.landed.map(({ loop }) => run.loops.get(loop));
    const early = batch.find(
      (loop) =>
        landsPartway(loop) &&
        this.characterOf(loop.name).redAtFirst &&
        this.historyOf(loop.head.commit).filter((each) => each.startsWith(`${loop.name}/t`)).length < 2,
    );
    if (early && batch.length > 1) return { ...report, result: { kind: "red", loops: batch.map(({ name }) => name) } };
    if (early) {
      const result = { kind: "branch-red", loop: early.name, state: branchState(run), message: "Red.", goesOn: true };
      return { ...report, result };
    }

    let commit = run.upstream.length > 0 ? this.commit(this.historyOf(run.tip, ...run.upstream)) : run.tip;
    const landed = batch.map((loop) => {
      const { name, head, spec } = loop;
      const onto = commit;
      const history = this.historyOf(onto, head.commit);
      if (!landsEachTask(spec)) {
        commit = this.commit([...history, name]);
        return { loop: name, commit };
      }
      // A landing with no task is known by its own commit.
      const hasTask = history.some((each) => each.startsWith(`${name}/`) && !this.historyOf(onto).includes(each));
      commit = this.commit([...history, ...(hasTask ? [] : [`commit-${this.commits.size}`])]);
      return { loop: name, commit, step: { onto, goesOn: landsPartway(loop) || this.openAt(name, commit).length > 0 } };
    });
    return { ...report, result: { ...report.result, commit, landed } };
  }
}
