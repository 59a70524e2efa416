import type { Yard } from "../support/index.ts";

/** A controller with no worker, so that its runs stay as they were submitted. */
export async function serve(yard: Yard, port = "0") {
  const server = yard.start(["serve", "--no-worker", "--port", port]);
  const [, url = ""] = await server.untilOutput(/serving at (\S+)/);
  return { server, url, token: yard.controller()?.token as string };
}
