// The owner of a run's repository, who commits, rewrites main, and comes to the run's help only when notified.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Cluster, until } from "./cluster.ts";
import { git, lines } from "./project.ts";
import type { Notice } from "./webhook.ts";

const providerDown = ({ loops }): string[] =>
  loops.flatMap(({ name, reason }) => (reason === "provider-down" ? name : []));

export class Person {
  /** What the person was called for, each time that they resumed something. */
  readonly calls: string[] = [];
  private files = 0;
  private readonly answered = new Set<Notice>();

  constructor(
    private readonly cluster: Cluster,
    private readonly repo: string,
    private readonly runId: string,
  ) {}

  /** Returns the commit, which adds one file that no other commit adds. */
  async commit() {
    const file = this.newFile("note");
    await this.retrying(async () => {
      await git(this.repo, "add", file);
      await git(this.repo, "commit", `--message=Add ${file}`, file);
    });
    return git(this.repo, "log", "-1", "--format=%H", `--grep=^Add ${file}$`, "main");
  }

  /** Drops the commit, and all that came after it. */
  drop(commit: string) {
    return this.retrying(() => git(this.repo, "reset", "--hard", `${commit}^`));
  }

  /** Adds a file to the newest commit, whoever made it, and takes out a note that the commit added. */
  amend() {
    const file = this.newFile("amendment");
    return this.retrying(async () => {
      const notes = lines(await git(this.repo, "show", "--format=", "--name-only", "--diff-filter=A", "--", "note-*"));
      if (notes.length > 0) await git(this.repo, "rm", "--ignore-unmatch", ...notes);
      await git(this.repo, "add", file);
      await git(this.repo, "commit", "--amend", "--no-edit", "--only", file, ...notes);
    });
  }

  /** The unanswered notices that the run is paused, or that a loop has stopped for want of its provider, if it still is so. */
  callsOf(run) {
    const isDown = (name: string | null) => providerDown(run).includes(name);
    return this.unanswered().filter(
      ({ event, loop }) => (event === "paused" && run.pause) || (event === "stopped" && isDown(loop)),
    );
  }

  /** Resumes what the person has been called for. A loop whose landing they dropped is left stopped. */
  async answer(run) {
    const calls = this.callsOf(run);
    if (calls.length === 0) return;
    const ends = this.unanswered().filter(({ event }) => event === "finished");
    const loops = new Set(calls.flatMap(({ loop }) => loop ?? []));
    if (calls.some(({ event }) => event === "paused")) await this.resume("--all");
    if (loops.size > 0) await this.resume(...loops);
    this.calls.push(calls[0].text);
    for (const notice of [...calls, ...ends]) this.answered.add(notice);
  }

  /** Whether the run has finished, with nothing that the person means to resume. */
  isOver(run) {
    return run.state === "finished" && providerDown(run).length === 0;
  }

  heardOfEnd() {
    return this.unanswered().some(({ event }) => event === "finished");
  }

  private unanswered() {
    return this.cluster.webhook.noticesOf(this.runId).filter((notice) => !this.answered.has(notice));
  }

  private resume(...loops: string[]) {
    return this.cluster.loopyard(this.repo, "resume", ...loops, "--run", this.runId);
  }

  private newFile(kind: string) {
    const file = `${kind}-${++this.files}`;
    writeFileSync(join(this.repo, file), `This is ${file}.\n`);
    return file;
  }

  /** Git refuses while a landing holds its locks. */
  private retrying(act: () => Promise<unknown>) {
    return until("a person's git command", () => act().then(() => true));
  }
}
