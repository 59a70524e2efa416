import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Asks the engine's API. */
export function docker(path: string, host = process.env.DOCKER_HOST ?? "unix:///var/run/docker.sock", method = "GET") {
  const url = new URL(host);
  const where = url.protocol === "unix:" ? { socketPath: url.pathname } : { host: url.hostname, port: url.port };
  return new Promise<string>((resolve, reject) => {
    request({ ...where, path, method }, (response) => resolve(text(response)))
      .on("error", reject)
      .end();
  }).then((body) => (body ? JSON.parse(body) : undefined));
}

/** Running or not. */
export function containersOf(
  installation: string,
  host?: string,
): Promise<{ Id: string; State: string; Labels: Record<string, string> }[]> {
  const filters = encodeURIComponent(JSON.stringify({ label: [`loopyard.installation=${installation}`] }));
  return docker(`/containers/json?all=true&filters=${filters}`, host);
}

/** Removes the images and volumes in which an installation keeps its setups. */
export async function removeResultsOf(installation: string, host?: string) {
  const filters = (more = {}) =>
    encodeURIComponent(JSON.stringify({ label: [`loopyard.installation=${installation}`], ...more }));
  await docker(`/images/prune?filters=${filters({ dangling: ["false"] })}`, host, "POST");
  const { Volumes } = await docker(`/volumes?filters=${filters()}`, host);
  for (const { Name } of Volumes ?? []) await docker(`/volumes/${Name}`, host, "DELETE");
}
