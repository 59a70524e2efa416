import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { listen } from "../support/listen.ts";

/** In a registry's log, the end of a setup. */
export const SETUP = "(setup ended)";

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

export function digest(algorithm: string, content: string | Buffer, encoding: "hex" | "base64" = "hex") {
  return createHash(algorithm).update(content).digest(encoding);
}

/** A file server that stands for any tool's registry, and logs each download of a package. */
export async function startRegistry() {
  const pages = new Map<string, { body: string | Buffer; headers: Record<string, string>; logAs?: string }>();
  const log: string[] = [];
  const host = await listen(
    createServer(({ url, method }, response) => {
      const page = pages.get(decodeURIComponent(url));
      if (!page) return response.writeHead(404).end();
      if (page.logAs && method === "GET") log.push(page.logAs);
      response.writeHead(200, { ...page.headers, "content-length": Buffer.byteLength(page.body) }).end(page.body);
    }),
  );
  const url = `http://${host}`;
  pages.set("/setup-ended", { body: "", headers: {}, logAs: SETUP });
  return {
    host,
    url,
    /** The shell command that adds `SETUP` to the log. It shows that a setup which downloaded nothing did run. */
    markSetup: `curl -fsS ${url}/setup-ended`,
    /** Serves a list of versions, or the like. Asking for it is no download. */
    index(path: string, body: string, type = "application/json") {
      pages.set(path, { body, headers: { "content-type": type } });
    },
    /** Serves a package's file, and returns its address. Like the public registries, it says that the file never changes. */
    publish(name: string, path: string, body: Buffer) {
      const headers = {
        "content-type": "application/octet-stream",
        "cache-control": "public, max-age=31536000, immutable",
      };
      pages.set(path, { body, headers, logAs: name });
      return url + path;
    },
    /** The downloads and setups since the last call, in order. */
    takeLog: () => log.splice(0),
  };
}
