export { buildSpec, type ManifestFiles } from "./build-spec.ts";
export { clashOf, overlap } from "./clashes.ts";
export { manifestJsonSchema } from "./json-schema.ts";
export { type Manifest, parseManifest } from "./parse.ts";
export { isGitUrl } from "./values.ts";
