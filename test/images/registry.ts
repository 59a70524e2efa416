import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { archive } from "../support/archive.ts";
import { listen } from "../support/listen.ts";

const WHEEL = "greeting-1.0-py3-none-any.whl";

/** An npm registry and a Python index, each with one package, `greeting`. */
export async function startRegistry() {
  const tarball = archive("tgz", {
    "package/package.json": JSON.stringify({ name: "greeting", version: "1.0.0" }),
    "package/index.js": 'module.exports = "hello";',
  });
  const pages = {
    "/greeting.tgz": tarball,
    "/simple/greeting/": `<!DOCTYPE html><a href="/${WHEEL}">${WHEEL}</a>`,
    [`/${WHEEL}`]: archive("zip", {
      "greeting.py": 'text = "hello"',
      "greeting-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
      "greeting-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      "greeting-1.0.dist-info/RECORD": "",
    }),
  };
  const asked: string[] = [];
  const host = await listen(
    createServer(({ url }, response) => {
      asked.push(url);
      const type = url.endsWith("/") ? "text/html" : "application/octet-stream";
      response.writeHead(pages[url] ? 200 : 404, { "content-type": type }).end(pages[url]);
    }),
  );
  const project = { name: "app", dependencies: { greeting: "1.0.0" } };
  const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
  const locked = { version: "1.0.0", resolved: `http://${host}/greeting.tgz`, integrity };
  return {
    host,
    asked,
    /** Of a project that depends on it. */
    files: {
      ".npmrc": `registry=http://${host}/\naudit=false\nupdate-notifier=false\n`,
      "package.json": JSON.stringify(project),
      "package-lock.json": JSON.stringify({
        lockfileVersion: 3,
        packages: { "": project, "node_modules/greeting": locked },
      }),
      "requirements.txt": `--index-url http://${host}/simple/\ngreeting\n`,
    },
  };
}
