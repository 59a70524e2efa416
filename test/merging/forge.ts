import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** Serves the bare repositories in a folder by git's smart HTTP, to those who know the password. */
export async function startForge(root: string, password: string) {
  const server = createServer(async (request, response) => {
    const { headers, method } = request;
    if (headers.authorization !== `Basic ${btoa(`bot:${password}`)}`) {
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    }
    const [path, query = ""] = request.url.split("?");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "bot",
      REQUEST_METHOD: method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin.on("error", () => {}));
    const reply = await buffer(backend.stdout);
    const type = /^Content-Type: (.*)\r/m.exec(reply.toString("latin1"))?.[1] ?? "text/plain";
    response.writeHead(200, { "content-type": type }).end(reply.subarray(reply.indexOf("\r\n\r\n") + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
    },
  };
}
