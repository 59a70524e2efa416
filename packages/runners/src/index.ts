export { DEFAULT_TESTS } from "./protection/built-in.ts";
export { editableCheckWarnings } from "./protection/editable-scripts.ts";
export { type Protection, protectionFor } from "./protection/protection.ts";
export { evaluateCheck } from "./results/evaluate.ts";
export { sourcesToRead } from "./results/sources.ts";
export { type Reuse, reuseOf, type Stale, showsWithoutReading } from "./setup/reuse.ts";
export { parseToml } from "./toml.ts";
