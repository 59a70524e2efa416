// Cleaned runs. Each has its events and its ledger in a file, and in Redis only an entry for the list of runs.
import { existsSync, readFileSync } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { decide, foldEvents, type IssueFacts, RunSummary, runSummary, type Spend, type Stamped } from "@loopyard/core";
import type { State } from "@loopyard/store";
import writeFileAtomic from "write-file-atomic";

interface ArchivedRun {
  events: Stamped[];
  spend: Spend;
  /** No code reads this. It is kept as the only record of each request's cost. */
  ledger: Awaited<ReturnType<State["ledger"]["statement"]>>;
}

/** What is known of an archived run without reading its file. */
export interface ArchiveEntry {
  /** The key of the run's manifest. */
  key: string;
  /** Whether a person approved, rejected or removed any of its work. */
  hasDecisions: boolean;
  /** The names of its loops, except those of single tasks. Absent if an earlier release archived the run. */
  loops?: string[];
  /** The issues that its loops took. */
  issues: Pick<IssueFacts, "url" | "labelling">[];
  /** A view, which a later release may change, so it is checked before it is used. */
  summary: unknown;
}

export class Archive {
  private readonly entries = new Map<string, ArchiveEntry>();

  constructor(
    private readonly state: State,
    private readonly dir: string,
  ) {}

  async load(): Promise<void> {
    for (const [id, entry] of Object.entries(await this.state.archive.entries()))
      this.entries.set(id, JSON.parse(entry));
  }

  entryOf(id: string): ArchiveEntry | undefined {
    return this.entries.get(id);
  }

  /** Undefined if the stored summary does not have the current shape. */
  summaryOf(id: string): RunSummary | undefined {
    return RunSummary.safeParse(this.entries.get(id)?.summary).data;
  }

  hasFile(id: string): boolean {
    return existsSync(this.fileOf(id));
  }

  read(id: string): ArchivedRun {
    const file = this.fileOf(id);
    const text = readFileSync(file, "utf8");
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw new Error(`${file} is damaged. Restore it, or delete it and lose the report of ${id}.`, { cause });
    }
  }

  /** Moves a run out of Redis. Call it inside the run's `exclusive`. */
  async add(id: string): Promise<void> {
    const { journal, ledger } = this.state;
    await this.write(id, {
      events: await journal.read(id),
      spend: await ledger.spend(id),
      ledger: await ledger.statement(id),
    });
  }

  /** Like the journal's `append`. A cleaned run still gets events: it can be pulled, and a notice about it can fail. */
  async append(id: string, index: number, event: Stamped): Promise<boolean> {
    const run = this.read(id);
    if (run.events.length !== index) return false;
    await this.write(id, { ...run, events: [...run.events, event] });
    return true;
  }

  private async write(id: string, run: ArchivedRun): Promise<void> {
    const facts = foldEvents(run.events);
    const loops = [...facts.loops.values()];
    const entry: ArchiveEntry = {
      key: facts.key,
      hasDecisions: loops.some(({ person, halt }) => person.decisions.length > 0 || halt?.reason === "removed"),
      loops: loops.flatMap(({ name, role }) => (role.kind === "task" ? [] : name)),
      issues: loops.flatMap(({ issue }) => (issue ? { url: issue.url, labelling: issue.labelling } : [])),
      summary: runSummary(
        facts,
        decide(facts, Date.now(), () => []),
        run.spend,
      ),
    };
    await mkdir(this.dir, { recursive: true });
    await writeFileAtomic(this.fileOf(id), JSON.stringify(run));
    // The file's name has to outlast a power cut too, before Redis gives up its copy.
    await using folder = await open(this.dir);
    await folder.sync();
    await this.state.archive.set(id, JSON.stringify(entry));
    this.entries.set(id, entry);
  }

  private fileOf(id: string): string {
    return join(this.dir, `${id}.json`);
  }
}
