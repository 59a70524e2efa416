import assert from "node:assert/strict";
import { test } from "node:test";
import { commonest } from "../src/words.js";

test("counts words, whatever their case", () => {
  assert.deepEqual(commonest("The cat saw the dog. THE dog ran.", 2).flat(), ["the", 3, "dog", 2]);
});

test("keeps equals in the order of the text", () => {
  assert.deepEqual(commonest("it's a constructor", 5).flat(), ["it's", 1, "a", 1, "constructor", 1]);
});

test("finds nothing in a text with no words", () => {
  assert.deepEqual(commonest("1, 2, 3", 5), []);
});
