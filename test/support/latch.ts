import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/**
 * Holds an agent at a point in its script until the test lets it go. The agent reaches the latch through the
 * proxy, so its loop needs `network: [latch.host]`.
 */
export async function startLatch() {
  const points = new Map<string, ReturnType<typeof newPoint>>();
  const point = (name: string) => points.get(name) ?? points.set(name, newPoint()).get(name) ?? newPoint();
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const { reached, released, left } = point(decodeURIComponent(request.url?.slice(1) ?? ""));
    response.on("close", left.resolve);
    reached.resolve();
    released.promise.then(() => response.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    /** The shell command that waits. The name may use shell variables. */
    wait: (name: string) => `curl -fsS --noproxy '' -x "$HTTPS_PROXY" "http://${host}/${name}"`,
    reached: (name: string) => point(name).reached.promise,
    /** Resolves when the agent's connection has gone, as when it was killed. */
    left: (name: string) => point(name).left.promise,
    /** May come before the agent does. */
    release: (name: string) => point(name).released.resolve(),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function newPoint() {
  return { reached: deferred(), released: deferred(), left: deferred() };
}

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
