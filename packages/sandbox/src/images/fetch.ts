import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { AwakeTimer, formatDuration, messageOf, oneLine } from "@loopyard/core";
import type Docker from "dockerode";
import { ifFound, statusOf } from "../docker/client.ts";
import { ImageError } from "../errors.ts";
import type { Progress } from "../types.ts";

const METER_MS = 2_000;
/** A step of a build may work for long without a word, as a compiler does. */
const SILENCE_MS = 15 * 60_000;
const LONGEST_MS = 2 * 60 * 60_000;
const BY_HAND = "Pull or build it yourself with `docker`, and set `image` to its name.";
const RECENT_LINES = 15;
const NO_BUILDKIT = "Loopyard uses the classic builder. Run `docker build -t NAME .` yourself, and set `image: NAME`.";

interface EngineEvent {
  stream?: string;
  status?: string;
  id?: string;
  progressDetail?: { current?: number; total?: number };
  errorDetail?: { message?: string };
}

export async function ensurePulled(docker: Docker, name: string, progress: Progress): Promise<Docker.ImageInspectInfo> {
  // The name becomes part of a URL.
  if (!/^\w[\w.:/@-]*$/.test(name) || name.includes("..")) {
    throw new ImageError(`${JSON.stringify(name)} is not the name of an image, such as python:3.12.`);
  }
  const failure = `The image ${name} could not be pulled`;
  const present = await ifFound(docker.getImage(name).inspect()).catch((error) => {
    throw statusOf(error) === 400 ? new ImageError(`${failure}: ${messageOf(error)}`) : error;
  });
  if (present) return present;
  progress(`Pulling ${name}`);
  await follow(docker.pull(name), failure, progress);
  return docker.getImage(name).inspect();
}

export function build(
  docker: Docker,
  what: string,
  context: Readable,
  options: Docker.ImageBuildOptions,
  progress: Progress,
): Promise<void> {
  progress(`Building ${what}`);
  // The host's network reaches whatever registry the user's own tools do, on an engine with no bridge too.
  const started = docker.buildImage(context, { ...options, networkmode: "host", forcerm: true });
  return follow(started, `Building ${what} failed`, progress);
}

/** Reports a pull or a build line by line. The engine's refusal is an ImageError; its death is not. */
export async function follow(
  started: Promise<NodeJS.ReadableStream>,
  failure: string,
  progress: Progress,
): Promise<void> {
  const input = await started.catch((cause) => {
    throw statusOf(cause) ? new ImageError(`${failure}: ${oneLine(messageOf(cause), 1000)}`, { cause }) : cause;
  });
  let recent: string[] = [];
  let meteredAt = 0;
  const giveUp = (reason: string) => (): void =>
    void (input as Readable).destroy(new ImageError([`${failure}: ${reason}. ${BY_HAND}`, ...recent].join("\n")));
  using silence = new AwakeTimer(giveUp(`nothing happened for ${formatDuration(SILENCE_MS)}`), SILENCE_MS);
  using _limit = new AwakeTimer(giveUp(`it did not finish in ${formatDuration(LONGEST_MS)}`), LONGEST_MS);
  for await (const json of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    silence.refresh();
    const event: EngineEvent = JSON.parse(json || "{}");
    if (event.errorDetail) {
      const reason = oneLine(event.errorDetail.message ?? "", 1000);
      const advice = reason.includes("requires BuildKit") ? [NO_BUILDKIT] : [];
      throw new ImageError([`${failure}: ${reason}`, ...advice, ...recent].join("\n"));
    }
    if (event.progressDetail?.current) {
      if (Date.now() - meteredAt < METER_MS) continue;
      meteredAt = Date.now();
    }
    const lines = linesOf(event);
    for (const line of lines) progress(line);
    recent = [...recent, ...lines].slice(-RECENT_LINES);
  }
}

function linesOf({ stream, status, id, progressDetail: { current, total } = {} }: EngineEvent): string[] {
  const share = current && total ? `${Math.floor((100 * current) / total)}%` : undefined;
  const text = stream ?? [id, status, share].filter(Boolean).join(" ");
  return text
    .split("\n")
    .map((line) => oneLine(line, 500))
    .filter(Boolean);
}
