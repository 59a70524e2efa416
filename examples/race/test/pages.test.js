import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePages } from "../pages.js";

test("single pages and ranges", () => {
  assert.deepEqual(parsePages("2", 9), [2]);
  assert.deepEqual(parsePages("1-3, 7", 9), [1, 2, 3, 7]);
});

test("a range may be open at either end", () => {
  assert.deepEqual(parsePages("-2", 9), [1, 2]);
  assert.deepEqual(parsePages("8-", 9), [8, 9]);
});

test("pages come in order, and each once", () => {
  assert.deepEqual(parsePages("5, 4-6, 1", 9), [1, 4, 5, 6]);
});

test("what names no page of the document is refused", () => {
  for (const text of ["", "0", "10", "3-1", "two", "1,,2"]) assert.throws(() => parsePages(text, 9), RangeError);
});
