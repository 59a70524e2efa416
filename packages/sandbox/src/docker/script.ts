import type Docker from "dockerode";
import { unframe } from "../channel/frames.ts";
import { removeContainer } from "./client.ts";
import type { DockerContext } from "./context.ts";
import { labelsFor } from "./labels.ts";

const OUTPUT_CHARS = 2_000;

export interface Script {
  image: string;
  text: string;
  args: string[];
  env?: string[];
  mounts: Docker.MountSettings[];
  runtime?: string;
}

/** A container that will run one of Loopyard's own scripts as root, with no network. */
export async function createScript(
  context: DockerContext,
  { image, text, args, env, mounts, runtime }: Script,
): Promise<Docker.Container> {
  return context.docker.createContainer({
    Image: image,
    Entrypoint: ["/bin/sh"],
    Cmd: ["-c", text, "sh", ...args],
    Env: env,
    User: "0:0",
    WorkingDir: "/",
    Healthcheck: { Test: ["NONE"] },
    Labels: labelsFor(context.options.installation, "prepare"),
    HostConfig: {
      NetworkMode: "none",
      Runtime: runtime,
      SecurityOpt: (await context.host()).securityOptions,
      Mounts: mounts,
      LogConfig: { Type: "json-file", Config: {} },
    },
  });
}

/** Runs a script that has to succeed. `task` completes the sentence "Could not …". */
export async function runScript(context: DockerContext, task: string, script: Script): Promise<void> {
  const container = await createScript(context, script);
  try {
    const failure = await failureOf(container);
    if (failure) throw new Error(`Could not ${task}: ${failure}`);
  } finally {
    await removeContainer(container);
  }
}

/** Runs the container to its end. If the script failed, returns what it printed. */
export async function failureOf(container: Docker.Container): Promise<string | undefined> {
  await container.start();
  const { StatusCode } = await container.wait();
  return StatusCode === 0 ? undefined : (await outputOf(container)) || `exit code ${StatusCode}`;
}

export async function outputOf(container: Docker.Container): Promise<string> {
  const logs = await container.logs({ follow: true, stdout: true, stderr: true, tail: 20 });
  let output = "";
  for await (const { data } of unframe(logs as AsyncIterable<Buffer>)) output = (output + data).slice(-OUTPUT_CHARS);
  return output.trim();
}
