import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export interface Notice {
  event: string;
  run: string;
  loop: string | null;
  text: string;
}

/** The target of `notify`, on loopback. It keeps what it is sent, in order. */
export async function startWebhook() {
  const notices: Notice[] = [];
  const server = createServer((request, response) => {
    json(request).then(
      (notice: Notice) => response.end(String(notices.push(notice))),
      // Its sender was killed halfway.
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    noticesOf: (runId: string) => notices.filter(({ run }) => run === runId),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Webhook = Awaited<ReturnType<typeof startWebhook>>;
