import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";

/** Asks the Redis of a home that is up. */
export async function redisPid(home: string) {
  const info = await text(connect(join(home, "redis", "redis.sock")).end("INFO server\r\n"));
  return Number(/process_id:(\d+)/.exec(info)?.[1]);
}
