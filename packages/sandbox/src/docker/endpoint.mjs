// Finds the engine as the `docker` command does. The project's scripts use this before anything is installed or
// built, so it is plain JavaScript with no dependency. Its types are in endpoint.d.mts.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const DEFAULT_HOST = "unix:///var/run/docker.sock";

export function dockerConfigDir(env = process.env) {
  return env.DOCKER_CONFIG || join(env.HOME || homedir(), ".docker");
}

export function findEndpoint(env = process.env) {
  const dir = dockerConfigDir(env);
  if (env.DOCKER_HOST) {
    const tls = env.DOCKER_TLS_VERIFY && tlsFilesIn(env.DOCKER_CERT_PATH || dir);
    return { host: env.DOCKER_HOST, namedBy: "DOCKER_HOST", ...(tls && { tls }) };
  }
  const name = env.DOCKER_CONTEXT || readJson(join(dir, "config.json"))?.currentContext;
  if (!name || name === "default") return { host: DEFAULT_HOST };

  const namedBy = `the Docker context ${JSON.stringify(name)}`;
  const id = createHash("sha256").update(name).digest("hex");
  const host = readJson(join(dir, "contexts/meta", id, "meta.json"))?.Endpoints?.docker?.Host;
  if (!host) {
    const remedy = env.DOCKER_CONTEXT ? "Set DOCKER_CONTEXT to" : "Choose, with `docker context use`,";
    throw new Error(
      `There is no Docker context ${JSON.stringify(name)}. ${remedy} a context that \`docker context ls\` shows.`,
    );
  }
  const tls = tlsFilesIn(join(dir, "contexts/tls", id, "docker"));
  return { host, namedBy, ...(Object.keys(tls).length > 0 && { tls }) };
}

function tlsFilesIn(folder) {
  const files = ["ca", "cert", "key"].map((name) => [name, join(folder, `${name}.pem`)]);
  return Object.fromEntries(files.filter(([, file]) => existsSync(file)));
}

function readJson(file) {
  if (!existsSync(file)) return undefined;
  try {
    // The decoder drops a byte order mark, and Docker takes an empty file for an empty configuration.
    return JSON.parse(new TextDecoder().decode(readFileSync(file)).trim() || "{}");
  } catch (cause) {
    // A parser's message quotes the file, which may hold a registry's password.
    const reason = cause.code ?? "it is not JSON";
    throw new Error(`Docker's ${file} cannot be read (${reason}). Fix that file, or set DOCKER_HOST.`);
  }
}
