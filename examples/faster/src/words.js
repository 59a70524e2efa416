/** The commonest words of a text, each as `[word, count]`. Of equals, the one that comes first in the text goes first. */
export function commonest(text, limit) {
  const words = text.toLowerCase().match(/[a-z']+/g) ?? [];
  const distinct = words.filter((word, index) => words.indexOf(word) === index);
  const counted = distinct.map((word) => [word, words.filter((each) => each === word).length]);
  return counted.sort((a, b) => b[1] - a[1]).slice(0, limit);
}
