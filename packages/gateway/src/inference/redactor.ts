const MASK = "[redacted]";

/** A shorter key is a local server's placeholder, such as "ollama", which a reply may well use as a word. */
const SHORTEST_SECRET = 8;

export function redact(text: string, key: string): string {
  return key.length < SHORTEST_SECRET ? text : text.replaceAll(key, MASK);
}

/** Removes the key from a stream. It holds back only an ending that could be the key's start. */
export class Redactor {
  private held = "";

  constructor(private readonly key: string) {}

  push(chunk: Buffer): Buffer {
    if (this.key.length < SHORTEST_SECRET) return chunk;
    // latin1 maps each byte to one character and back.
    const text = redact(this.held + chunk.toString("latin1"), this.key);
    let border = Math.max(0, text.length - this.key.length + 1);
    while (!this.key.startsWith(text.slice(border))) border++;
    this.held = text.slice(border);
    return Buffer.from(text.slice(0, border), "latin1");
  }

  end(): Buffer {
    return Buffer.from(this.held, "latin1");
  }
}
