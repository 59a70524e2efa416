const queues = new Map<string, Promise<unknown>>();

/** Runs the tasks that share a key one after another. */
export function exclusively<T>(key: string, task: () => Promise<T>): Promise<T> {
  const result = (queues.get(key) ?? Promise.resolve()).then(task);
  const settled: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(key) === settled && queues.delete(key));
  queues.set(key, settled);
  return result;
}
