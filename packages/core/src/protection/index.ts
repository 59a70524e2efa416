export { DEFAULT_TESTS } from "./built-in.ts";
export { editableCheckWarnings } from "./editable-scripts.ts";
export { type Change, pathMatcher, type TreeEntry } from "./paths.ts";
export { type Protection, protectionFor } from "./protection.ts";
