import { type Logger, MissingError, type RunSpec } from "@loopyard/core";
import { assetsDir } from "./assets.ts";
import { openHome } from "./home/home.ts";
import { memoryWarnings, serviceImageWarnings } from "./run/engine-warnings.ts";
import { tell } from "./terminal/output.ts";

export const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} };

/**
 * Refuses an engine that cannot run containers, or lacks a runtime that `spec` names.
 * The engine's client library is loaded only here, since most commands never need it.
 */
export async function checkEngine(home: string, spec?: RunSpec): Promise<{ title: string; warnings: string[] }> {
  const { describeEngine, Engine, runtimeProblem } = await import("@loopyard/sandbox");
  const engine = new Engine({ installation: "check", stateDir: home, assetsDir, log: silent });
  const host = await engine.check();
  for (const { environment } of spec ? [...spec.loops, spec.merge] : []) {
    const problem = runtimeProblem(host, environment.runtime);
    if (problem) throw new MissingError(problem);
  }
  const images = spec ? await serviceImageWarnings(engine, spec) : [];
  return {
    title: describeEngine(host),
    warnings: [...host.warnings, ...memoryWarnings(host.memoryBytes, spec), ...images],
  };
}

/** Pulls the image if the engine lacks it. Returns why it could not. */
export async function pullProblem(image: string): Promise<string | undefined> {
  const { Engine, ImageError } = await import("@loopyard/sandbox");
  const engine = new Engine({ installation: "check", stateDir: await openHome(), assetsDir, log: silent });
  await engine.check();
  try {
    await engine.pull(image, (line) => {
      if (line === `Pulling ${image}`) tell(`${line}.`);
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof ImageError)) throw error;
    return error.message.split("\n")[0];
  }
}
