import type { Readable } from "node:stream";
import { showsDistrust, trustAdvice } from "@loopyard/network";
import type Docker from "dockerode";
import type { DockerContext } from "../docker/context.ts";
import type { Progress } from "../types.ts";
import { baseImage } from "./base-image.ts";
import { buildInputs } from "./build-inputs.ts";
import { ensurePulled, follow, pullAdvice } from "./fetch.ts";
import { HUB } from "./logins.ts";
import { openBuildProxy } from "./proxy-relay.ts";

const NO_BUILDKIT = "Loopyard uses the classic builder. Run `docker build -t NAME .` yourself, and set `image: NAME`.";

/** `open` gives the build's context as a tar archive, anew at each call. */
export async function build(
  context: DockerContext,
  what: string,
  open: () => Readable,
  options: Docker.ImageBuildOptions,
  progress: Progress,
): Promise<void> {
  const { docker } = context;
  progress(`Building ${what}`);
  using proxy = await openBuildProxy(context, async () => (await ensurePulled(docker, baseImage(), progress)).Id);
  const { archive, buildargs, logins } = await buildInputs(open, options.dockerfile ?? "Dockerfile");
  const known = Object.fromEntries(logins.flatMap(({ registry, login }) => (login ? [[registry, login]] : [])));
  // The engine reads base64 in its form for URLs, which dockerode does not write.
  const base64 = Buffer.from(JSON.stringify(known)).toString("base64").replaceAll("+", "-").replaceAll("/", "_");
  const started = docker.buildImage(archive, {
    ...options,
    buildargs: { ...options.buildargs, ...proxy.variables, ...buildargs },
    registryconfig: { base64 } as never,
    // The host's network reaches whatever registry the user's own tools do, on an engine with no bridge too.
    networkmode: "host",
    forcerm: true,
  });
  await follow(started, `Building ${what} failed`, progress, (reason, output) => {
    if (reason.includes("requires BuildKit")) return NO_BUILDKIT;
    if (showsDistrust(output)) return trustAdvice();
    const step = output.match(/^.*step \d+\/\d+ ?: .*/gim)?.at(-1) ?? "";
    if (!/: (FROM |COPY .*--from=)/i.test(step)) return undefined;
    const named =
      logins.find(({ registry }) => `${reason} ${step}`.includes(registry)) ??
      logins.find(({ registry }) => registry === HUB) ??
      logins[0];
    return named && pullAdvice(reason, named);
  });
}
