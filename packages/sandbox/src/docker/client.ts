import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { MissingError, messageOf } from "@loopyard/core";
import Docker from "dockerode";
import type { EngineInfo } from "./fitness.ts";

export function connectDocker(): Docker {
  // A kept connection would outlive the listener of an engine that is shutting down.
  const docker = new Docker({ headers: { Connection: "close" } });
  // dockerode waits for ever on a reply that is cut short, as when the engine dies, so replies are read here.
  const dial = docker.modem.dial.bind(docker.modem);
  docker.modem.dial = (options, callback): void => {
    if (options.isStream) dial(options, callback);
    else {
      dial({ ...options, isStream: true }, (error, reply) => {
        if (error) callback?.(error, null);
        else
          bodyOf(reply as IncomingMessage).then(
            (body) => callback?.(null, body),
            (cut) => callback?.(cut, null),
          );
      });
    }
  };
  return docker;
}

async function bodyOf(reply: IncomingMessage): Promise<object | null> {
  const body = await text(reply);
  return body && reply.headers["content-type"]?.includes("json") ? JSON.parse(body) : null;
}

export async function engineInfo(docker: Docker): Promise<EngineInfo> {
  try {
    return await docker.info();
  } catch (cause) {
    const advice =
      "Start Docker, or set DOCKER_HOST to an engine that this user may use. " +
      "Docker's contexts are not read: `docker context ls` shows their addresses.";
    throw new MissingError(`No Docker engine answers (${messageOf(cause)}). ${advice}`, { cause });
  }
}

/** The HTTP status of the engine's refusal. There is none if the engine did not answer. */
export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number } | undefined)?.statusCode;
}

export async function ifFound<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

export function attach(container: Docker.Container): Promise<Duplex> {
  // dockerode's own attach also sends its options as a body, which can end up on the container's standard input.
  const request = {
    path: `/containers/${container.id}/attach?`,
    method: "POST",
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    hijack: true,
    isStream: true,
    statusCodes: { 404: "no such container", 500: "server error" },
  };
  return new Promise((resolve, reject) => {
    container.modem.dial(request, (error: Error | null, socket: unknown) =>
      error ? reject(error) : resolve(socket as Duplex),
    );
  });
}

export async function removeVolume(docker: Docker, name: string): Promise<void> {
  await ifFound(docker.getVolume(name).remove());
}

export async function removeContainer(container: Docker.Container): Promise<void> {
  try {
    await ifFound(container.remove({ force: true, v: true }));
  } catch (error) {
    // Someone else is removing it.
    if (statusOf(error) !== 409) throw error;
    await ifFound(container.wait({ condition: "removed" }));
  }
}
