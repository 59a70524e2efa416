import { FAULTS, type Scene } from "./faults.ts";

export const WHOLE_DECK = Object.entries(FAULTS).flatMap(([name, [count]]) => Array<string>(count).fill(name));

/** Faults are dealt like cards, not drawn afresh each time, so that even a short run has every kind. */
export class Deck {
  private readonly cards: string[] = [];

  constructor(
    private readonly names: string[],
    private readonly random: () => number,
  ) {}

  /** Plays the first card that finds something to strike, and returns its name. The cards before it stay on top. */
  async play(scene: Scene) {
    if (this.cards.length === 0) this.addShuffled();
    for (const name of new Set(this.cards)) {
      if (await FAULTS[name][1](scene)) return this.cards.splice(this.cards.indexOf(name), 1)[0];
    }
    // Only faults that have to wait for their moment are left.
    if (this.names.some((name) => !this.cards.includes(name))) this.addShuffled();
    return undefined;
  }

  private addShuffled() {
    const drawn = this.names.map((name) => ({ name, place: this.random() }));
    this.cards.push(...drawn.sort((a, b) => a.place - b.place).map(({ name }) => name));
  }
}
