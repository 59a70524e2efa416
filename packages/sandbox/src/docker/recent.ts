import { LRUCache } from "lru-cache";

const TRUSTED_MS = 10_000;

/** The engine's latest answers about images and volumes. A pass would otherwise ask the same 18 questions each time. */
export class Recent {
  readonly #answers = new LRUCache<string, object>({ max: 256, ttl: TRUSTED_MS });

  async get<T extends object>(question: unknown[], ask: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(question);
    const known = this.#answers.get(key);
    if (known) return known as T;
    const answer = await ask();
    this.#answers.set(key, answer);
    return answer;
  }

  forget(): void {
    this.#answers.clear();
  }
}
