import type Docker from "dockerode";
import { ImageError } from "../errors.ts";
import { ensurePulled } from "../images/fetch.ts";
import type { Progress } from "../types.ts";
import { ServiceError } from "./error.ts";

/** Pulls it if the engine lacks it. It is used as it is, so it needs no shell, git or user of Loopyard's. */
export async function serviceImage(
  docker: Docker,
  service: { name: string; image: string },
  progress: Progress,
): Promise<Docker.ImageInspectInfo> {
  try {
    return await ensurePulled(docker, service.image, progress);
  } catch (error) {
    throw error instanceof ImageError
      ? new ServiceError(service, `has no image. ${error.message}`, { cause: error })
      : error;
  }
}
