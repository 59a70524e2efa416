export { buildSpec, type ManifestFiles } from "./build-spec.ts";
export { clashOf, overlap, refuseTrackedFiles } from "./clashes.ts";
export { filesLine } from "./files-line.ts";
export { manifestJsonSchema } from "./json-schema.ts";
export { type Manifest, parseManifest } from "./parse.ts";
export { isGitUrl } from "./values.ts";
