/** A text's lines, counted from 1 and each with its line end. Only their offsets are kept, since there may be a million. */
export class Lines {
  readonly count: number;
  readonly #text: string;
  readonly #starts: Uint32Array;

  constructor(text: string) {
    this.#text = text;
    const lineEnd = /(?:\r\n|\n|\r(?!\n))(?!$)/g;
    this.count = 1;
    while (lineEnd.test(text)) this.count++;
    this.#starts = new Uint32Array(this.count);
    for (let index = 1; lineEnd.test(text); index++) this.#starts[index] = lineEnd.lastIndex;
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.#text.length;
  }

  at(line: number): string {
    return this.#text.slice(this.startOf(line), this.startOf(line + 1));
  }
}
