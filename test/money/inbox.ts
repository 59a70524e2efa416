import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "../support/listen.ts";

/** Takes notifications. `statusFor` is told how often the same one has come. */
export async function startInbox(statusFor = (_path: string, _tries: number): number | Promise<number> => 200) {
  const taken = [];
  const tries = new Map<string, number>();
  const events = new EventEmitter();
  const server = createServer(async (request, response) => {
    const { url: path, headers } = request;
    const body = await text(request);
    tries.set(path + body, (tries.get(path + body) ?? 0) + 1);
    const status = await statusFor(path, tries.get(path + body));
    response.writeHead(status).end();
    if (status === 200) events.emit("taken", taken.push({ path, headers, body }));
  });
  const at = (path: string) => taken.filter((each) => each.path === path);
  return {
    url: `http://${await listen(server)}`,
    async until(path: string, count: number) {
      while (at(path).length < count) await once(events, "taken");
      return at(path);
    },
  };
}
