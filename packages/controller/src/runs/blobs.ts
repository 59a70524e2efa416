import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { bindChecks, InputError, LIMITS, type RunSpec } from "@loopyard/core";

export function blobsOf(spec: RunSpec): Set<string> {
  const environments = [spec.merge.environment, ...spec.loops.map(({ environment }) => environment)];
  return new Set([
    ...environments.flatMap(({ image, references, files = [] }) => [
      ...(image.kind === "build" ? [image.context] : []),
      ...[...references, ...files].map(({ blob }) => blob),
    ]),
    ...[...bindChecks(spec).values()].flatMap(({ check }) => (check.kind === "command" && check.hidden?.blob) || []),
  ]);
}

/** What manifests name (hidden tests, references, `files`, build contexts), as tar archives named by their hash. */
export class Blobs {
  constructor(private readonly dir: string) {}

  pathOf(id: string): string {
    return join(this.dir, `${id}.tar`);
  }

  has(id: string): boolean {
    return existsSync(this.pathOf(id));
  }

  async put(id: string, body: Readable): Promise<void> {
    await mkdir(this.dir, { recursive: true });
    const partial = join(this.dir, `${randomUUID()}.partial`);
    const hash = createHash("sha256");
    let bytes = 0;
    async function* measure(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (bytes > LIMITS.blobBytes) throw new InputError("A folder that a manifest names may hold at most 1 GB.");
        hash.update(chunk);
        yield chunk;
      }
    }
    try {
      await pipeline(body, measure, createWriteStream(partial, { mode: 0o600 }));
      if (hash.digest("hex") !== id)
        throw new InputError("The upload does not match its hash. Did the folder change meanwhile?");
      await rename(partial, this.pathOf(id));
    } finally {
      await rm(partial, { force: true });
    }
  }

  remove(id: string): Promise<void> {
    return rm(this.pathOf(id), { force: true });
  }
}
