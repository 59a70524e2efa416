/** The pages that `text` names in a document of `count` pages, in order and each once. */
export function parsePages(text, count) {
  throw new Error(`parsePages(${JSON.stringify(text)}, ${count}) is not written yet.`);
}
