const UNITS = [
  ["d", "day", 86400000],
  ["h", "hour", 3600000],
  ["m", "minute", 60000],
  ["s", "second", 1000],
  ["ms", "millisecond", 1],
];

/** "1h 30m" is 5400000. */
function parse(text) {
  let total = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)(ms|[dhms])/g, (_, count, symbol) => {
    total += count * UNITS.find((unit) => unit[0] === symbol)[2];
    return "";
  });
  if (text.trim() === "" || rest.trim() !== "") throw new RangeError(`not a duration: ${text}`);
  return Math.round(total);
}

function split(ms) {
  const parts = [];
  let left = ms;
  for (const [symbol, word, size] of UNITS) {
    if (left >= size) parts.push({ symbol, word, count: Math.floor(left / size) });
    left %= size;
  }
  return parts;
}

/** 5400000 is "1h 30m". */
function format(ms) {
  const parts = split(ms).map((part) => part.count + part.symbol);
  return parts.join(" ") || "0s";
}

/** 5400000 is "1 hour and 30 minutes". */
function humanize(ms) {
  const parts = split(ms).map((part) => `${part.count} ${part.word}${part.count === 1 ? "" : "s"}`);
  const last = parts.pop() || "no time";
  return parts.length > 0 ? `${parts.join(", ")} and ${last}` : last;
}

module.exports = { parse, format, humanize };
