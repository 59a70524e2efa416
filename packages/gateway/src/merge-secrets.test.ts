import { expect, test } from "vitest";
import { mergeSecrets } from "./merge-secrets.ts";

test("a key is never paired with a base URL that came from elsewhere", () => {
  const held = { LOOPYARD_OPENAI_API_KEY: "real", LOOPYARD_GEMINI_BASE_URL: "http://old.example.com", PHONE: "kept" };
  const given = { LOOPYARD_OPENAI_BASE_URL: "http://local.example.com", LOOPYARD_GEMINI_API_KEY: "new" };
  expect(mergeSecrets<string>(held, given)).toEqual({ ...given, PHONE: "kept" });
});
