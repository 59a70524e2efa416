/** An event may carry a whole file or image. Past this, the rest of a line is dropped. */
const MAX_LINE_CHARS = 4 * 1024 * 1024;

/** Cuts a stream of text into lines, in bounded memory. */
export class Lines {
  #open = "";

  /** The lines that this text completes. */
  push(text: string): string[] {
    const pieces = text.split("\n");
    const rest = pieces.pop() ?? "";
    const lines = pieces.map((piece) => {
      this.#append(piece);
      return this.take();
    });
    this.#append(rest);
    return lines;
  }

  /** Ends the open line. */
  take(): string {
    const line = this.#open;
    this.#open = "";
    return line;
  }

  #append(text: string): void {
    this.#open += text.slice(0, MAX_LINE_CHARS - this.#open.length);
  }
}
