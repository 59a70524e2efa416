import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { checkout } from "../../setup/machine.mjs";

export const REQUEST = JSON.stringify({
  model: "claude-sonnet-4-5",
  max_tokens: 16,
  stream: true,
  messages: [{ role: "user", content: "Hello." }],
});

/** Starts the scripted model, and gives the variables that point a gateway at it. */
export async function startModel(scratch, script) {
  const outfile = join(scratch.folder(), "model.mjs");
  const entryPoints = [join(checkout, "packages/scripted-model/src/server.ts")];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", target: "node20" });
  const model = await (await import(pathToFileURL(outfile))).startScriptedModel({ script });
  scratch.defer(() => model.close());
  return { LOOPYARD_ANTHROPIC_BASE_URL: model.url, LOOPYARD_ANTHROPIC_API_KEY: "made-up-key" };
}
