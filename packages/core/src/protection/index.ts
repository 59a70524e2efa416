export { type Change, pathMatcher, type TreeEntry } from "./paths.ts";
