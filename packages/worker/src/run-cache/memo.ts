import { LRUCache } from "lru-cache";

/** Remembers the latest results by key. Callers that ask at once share one computation, and a failure is forgotten. */
export class Memo<T> {
  private readonly cache: LRUCache<string, Promise<T>>;

  constructor(max: number) {
    this.cache = new LRUCache({ max });
  }

  get(key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.cache.get(key);
    if (known) return known;
    const result = compute();
    this.cache.set(key, result);
    result.catch(() => this.cache.delete(key));
    return result;
  }
}
