// Prints the milliseconds of CPU time that `commonest` takes. Other work on the machine moves that less than the clock's.
import assert from "node:assert/strict";
import { commonest } from "./src/words.js";

// The text is new each time, and the answer is checked, so that an answer cannot be stored or left out.
const randomWord = () => String.fromCharCode(...[0, 0, 0].map(() => 97 + Math.floor(Math.random() * 10)));
const words = Array.from({ length: 6000 }, randomWord);
const text = words.join(" ");

const start = process.cpuUsage();
const found = commonest(text, 10);
const { user, system } = process.cpuUsage(start);

assert.equal(found.length, 10);
for (const [word, count] of found) assert.equal(count, words.filter((each) => each === word).length);
console.log((user + system) / 1000);
