import type { RunSpec, ScheduleView } from "@loopyard/core";
import type { Consumer, QueueSet } from "./queue-set.ts";

/** A manifest on a schedule. Its key is also the schedule's id. */
interface Scheduled {
  key: string;
  spec: RunSpec;
}

export class Schedules {
  constructor(private readonly queues: QueueSet) {}

  async set(data: Scheduled, cron: string): Promise<void> {
    const opts = { removeOnComplete: true, removeOnFail: { count: 100 } };
    await this.queues
      .get("schedules")
      .upsertJobScheduler(data.key, { pattern: cron }, { name: data.spec.name, data, opts });
  }

  remove(id: string): Promise<boolean> {
    return this.queues.get("schedules").removeJobScheduler(id);
  }

  async list(): Promise<(Scheduled & { view: ScheduleView })[]> {
    const schedulers = await this.queues.get("schedules").getJobSchedulers();
    return schedulers.map(({ key, name, pattern, next, template }) => ({
      ...(template?.data as Scheduled),
      view: { id: key, name, cron: pattern ?? "", nextAt: new Date(next ?? 0).toISOString() },
    }));
  }

  consume(start: (scheduled: Scheduled) => Promise<void>): Consumer {
    return this.queues.consume<Scheduled>("schedules", 1, (job) => start(job.data));
  }
}
