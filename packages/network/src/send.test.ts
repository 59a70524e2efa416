import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Pool, send } from "./send.ts";

test("a read is sent again if the server drops a kept connection, and a write is not", async () => {
  const used = new WeakSet();
  const server = createServer(({ socket }, response) => {
    if (used.has(socket)) socket.destroy();
    else response.end("ok");
    used.add(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const pool = new Pool();
  // However slow the machine, neither side drops a connection for lying idle.
  server.keepAliveTimeout = 0;
  pool.options.timeout = 0;
  onTestFinished(() => {
    pool.destroy();
    server.close();
  });
  const ask = (method: string) =>
    send(`http://127.0.0.1:${server.address().port}`, { method, route: { pool } }).then(text, ({ code }) => code);

  expect([await ask("GET"), await ask("GET"), await ask("POST")]).toEqual(["ok", "ok", "ECONNRESET"]);
});
