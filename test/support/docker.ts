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

const filtersFor = (installation: string, more = {}) =>
  encodeURIComponent(JSON.stringify({ label: [`loopyard.installation=${installation}`], ...more }));

/** Running or not. */
export function containersOf(
  installation: string,
  host?: string,
): Promise<{ Id: string; State: string; Labels: Record<string, string> }[]> {
  return docker(`/containers/json?all=true&filters=${filtersFor(installation)}`, host);
}

export async function volumesOf(installation: string, host?: string): Promise<string[]> {
  const { Volumes } = await docker(`/volumes?filters=${filtersFor(installation)}`, host);
  return (Volumes ?? []).map(({ Name }) => Name);
}

/** Removes the images and volumes in which an installation keeps its setups. */
export async function removeResultsOf(installation: string, host?: string) {
  await docker(`/images/prune?filters=${filtersFor(installation, { dangling: ["false"] })}`, host, "POST");
  for (const name of await volumesOf(installation, host)) await docker(`/volumes/${name}`, host, "DELETE");
}
