import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { holdCredentials } from "./credentials/credentials.ts";
import { authorizedRead } from "./credentials/reads.ts";
import { Scrubber } from "./scrubber.ts";

const TOKEN = 'p"ss/w?rd+&>~0123456789';
const hold = (more: object, token = TOKEN) =>
  holdCredentials([{ host: "example.com", tokenEnv: "LOOPYARD_SECRET_A", ...more }], { LOOPYARD_SECRET_A: token })[0];
const scrub = (secrets: string[], chunks: string[]) =>
  text(new Scrubber(secrets).stream(Readable.from(chunks.map((chunk) => Buffer.from(chunk)))));

test.each([
  TOKEN,
  encodeURIComponent(TOKEN),
  JSON.stringify(TOKEN).replaceAll("/", "\\/"),
  Buffer.from(TOKEN).toString("hex"),
  btoa(`me:${TOKEN}`),
  ...["", "a", "ab"].map((before) => Buffer.from(`${before}${TOKEN}!`).toString("base64url")),
])("%s is masked wherever the chunks part, and the length is kept", async (echo) => {
  const { secrets } = hold({ user: "me" });
  const reply = `<${echo}>`;
  const whole = await scrub(secrets, [reply]);
  expect(whole).toMatch(/^<.{0,3}\*{20,}.{0,4}>$/);
  expect(whole).toHaveLength(reply.length);
  expect(await scrub(secrets, [...reply])).toMatch(/^<.{0,4}\*{20,}.{0,4}>$/);
});

test("a short password is masked only with its user, since a package may hold the word", async () => {
  const { secrets } = hold({ user: "deploy" }, "test");
  expect(await scrub(secrets, [`npm test, deploy:test, ${btoa("deploy:test")}`])).toBe(
    "npm test, ***********, ****************",
  );
});

test("a token goes in the form that the manifest asks for, and never in the clear to a TLS port", () => {
  expect(hold({ header: "PRIVATE-TOKEN" }).header).toEqual({ "private-token": TOKEN });
  expect(hold({ user: "me" }).header).toEqual({ authorization: `Basic ${btoa(`me:${TOKEN}`)}` });
  const resource = { host: "example.com", port: 443, path: "/" };
  expect(authorizedRead(hold({}), { ...resource, secure: true }, "GET", {})).toHaveProperty("authorization");
  expect(authorizedRead(hold({}), { ...resource, secure: false }, "GET", {})).toBeUndefined();
  expect(() => hold({}, " ")).toThrow("Set LOOPYARD_SECRET_A");
  expect(() => hold({}, "a\nb")).toThrow("has a line break");
});
