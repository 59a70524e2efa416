import type { JsonScanner } from "./json-scanner.ts";

const DATA = "data:";

/** Hands the data of server-sent events to a scanner as it arrives, without collecting a line or an event. */
export class EventStream {
  /** As much of the line's start as tells its field. */
  private field = "";
  private afterReturn = false;

  constructor(private readonly scanner: JsonScanner) {}

  push(text: string): void {
    const fresh = this.afterReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.afterReturn = text.endsWith("\r");
    for (const [index, piece] of fresh.split(/\r\n|\r|\n/).entries()) {
      if (index > 0) {
        if (this.field === "") this.scanner.reset();
        this.field = "";
      }
      const missing = DATA.length - this.field.length;
      this.field += piece.slice(0, missing);
      if (this.field === DATA) this.scanner.push(piece.slice(missing));
    }
  }
}
