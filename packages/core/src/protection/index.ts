export { DEFAULT_TESTS } from "./built-in.ts";
export { type Change, pathMatcher, type TreeEntry } from "./paths.ts";
export { editableCheckWarnings, type Protection, protectionFor } from "./protection.ts";
