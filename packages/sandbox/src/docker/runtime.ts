import { messageOf, oneLine } from "@loopyard/core";
import { ImageError } from "../errors.ts";
import { ifFound, statusOf } from "./client.ts";
import type { DockerContext } from "./context.ts";
import { runtimeProblem } from "./fitness.ts";
import { inspectHost } from "./host.ts";
import { createScript, failureOf } from "./script.ts";

const PROBE = "/loopyard-probe";

/**
 * Refuses a runtime that the engine lacks, that starts no container, or that hides a container's files from the
 * engine. gVisor does that by default, and every image that is committed from a setup or a checkout would be empty.
 */
export async function proveRuntime(context: DockerContext, runtime: string, image: string): Promise<void> {
  // Asked anew, since the user may have added the runtime after a refusal.
  const problem = runtimeProblem(await inspectHost(context.docker), runtime);
  if (problem) throw new ImageError(problem);
  const refusal = (why: string): ImageError =>
    new ImageError(
      `The runtime ${runtime} ${why}\nFor gVisor, give it "runtimeArgs": ["--overlay2=none", "--network=none"] ` +
        "in the engine's daemon.json, and reload the engine.",
    );
  const container = await createScript(context, { image, text: ': > "$1"', args: [PROBE], mounts: [], runtime });
  try {
    const failure = await failureOf(container).catch((error) => {
      if (!statusOf(error)) throw error;
      return messageOf(error);
    });
    if (failure) throw refusal(`cannot run a container: ${oneLine(failure, 500)}`);
    const archive = await ifFound(container.getArchive({ path: PROBE }));
    if (!archive) throw refusal("hides what a container writes from the engine, so no setup could be kept.");
    archive.resume();
  } finally {
    context.discard(container);
  }
}
