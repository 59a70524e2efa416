#!/usr/bin/env node
// Usage: build.mjs [shim] [cli] [dashboard]
// Builds the named parts, or all, into dist/. A part whose sources have not changed is left alone.
import { build } from "./setup/bundles.mjs";
import { ensureDependencies } from "./setup/dependencies.mjs";
import { main } from "./setup/machine.mjs";

await main(async () => {
  const parts = process.argv.slice(2);
  await ensureDependencies();
  await build(parts.length > 0 ? parts : undefined);
});
