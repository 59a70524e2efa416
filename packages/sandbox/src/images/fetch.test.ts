import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { follow } from "./fetch.ts";

test("a line that the engine sends in pieces is reported whole, and so is a last one with no end", async () => {
  const pieces = ["c", "url: self", "-signed certificate\nBye"].map((stream) => ({ stream }));
  const events = [...pieces, { errorDetail: { message: "code 60" } }].map((event) => `${JSON.stringify(event)}\n`);
  await expect(follow(Promise.resolve(Readable.from(events)), "It failed", () => {})).rejects.toThrow(
    "It failed: code 60\ncurl: self-signed certificate\nBye",
  );
});
