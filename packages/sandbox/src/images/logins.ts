// The user's own `docker login`, read as Docker's client reads it. It goes to the engine alone, which pulls with it.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { awakeTimeout, parseJson } from "@loopyard/core";
import { z } from "zod";
import { dockerConfigDir } from "../docker/endpoint.mjs";
import { hasCode } from "../errors.ts";

/** A helper may ask a person to unlock a keychain. */
const HELPER_MS = 60_000;
/** The name under which Docker files the login to Docker Hub. */
export const HUB = "https://index.docker.io/v1/";

const text = z.string().optional();
const Config = z.object({
  auths: z.record(z.string(), z.object({ auth: text, username: text, password: text, identitytoken: text })).nullish(),
  credsStore: text,
  credHelpers: z.record(z.string(), z.string()).nullish(),
});
const HelperReply = z.object({ Username: z.string(), Secret: z.string() });

/** In the engine's own field names. */
export interface Login {
  serveraddress: string;
  username?: string;
  password?: string;
  identitytoken?: string;
}

/** `problem` says why a login could not be read. A public image needs none, so that alone stops no pull. */
export interface Lookup {
  registry: string;
  login?: Login;
  problem?: string;
}

export function registryOf(image: string): string {
  const [first = "", ...rest] = image.split("/");
  return rest.length > 0 && (/[.:]/.test(first) || first === "localhost") ? canonical(first) : HUB;
}

export async function loginFor(registry: string, env: NodeJS.ProcessEnv = process.env): Promise<Lookup> {
  const file = join(dockerConfigDir(env), "config.json");
  let config: z.infer<typeof Config>;
  try {
    config = Config.parse(JSON.parse(new TextDecoder().decode(await readFile(file)).trim() || "{}"));
  } catch (error) {
    // The error's own words could quote a password.
    return { registry, problem: hasCode(error, "ENOENT") ? undefined : `${file} cannot be read as Docker's config.` };
  }
  const entryIn = <T>(map?: Record<string, T> | null): T | undefined =>
    map?.[registry] ?? Object.entries(map ?? {}).find(([key]) => canonical(key) === registry)?.[1];
  const helper = entryIn(config.credHelpers) ?? config.credsStore;
  const fromHelper = helper ? await askHelper(`docker-credential-${helper}`, registry, env) : { registry };
  if (fromHelper.login) return fromHelper;

  const { auth, identitytoken, ...stored } = entryIn(config.auths) ?? {};
  const [username, password] = auth
    ? Buffer.from(auth, "base64").toString().split(/:(.*)/s)
    : [stored.username, stored.password];
  if (!password && !identitytoken) return fromHelper;
  return { registry, login: { serveraddress: registry, username, password, identitytoken } };
}

/** What to do about a pull that was refused. */
export function loginAdvice({ registry, login, problem }: Lookup): string {
  const command = `\`docker login${registry === HUB ? "" : ` ${registry}`}\``;
  if (problem) return `Your Docker login was not used: ${problem}`;
  if (login) return `Your Docker login was used. If the name is right, run ${command} again.`;
  return `If the image is private, run ${command} as the user who runs the worker.`;
}

async function askHelper(program: string, registry: string, env: NodeJS.ProcessEnv): Promise<Lookup> {
  try {
    const running = promisify(execFile)(program, ["get"], { env, signal: awakeTimeout(HELPER_MS) });
    running.child.stdin?.on("error", () => {}).end(registry);
    const { Username, Secret } = HelperReply.parse(parseJson((await running).stdout));
    const login = Username === "<token>" ? { identitytoken: Secret } : { username: Username, password: Secret };
    return { registry, login: Secret ? { serveraddress: registry, ...login } : undefined };
  } catch (error) {
    if (/credentials not found/i.test((error as { stdout?: string }).stdout ?? "")) return { registry };
    const how = hasCode(error, "ENOENT")
      ? "is not on PATH"
      : `failed. See why with \`echo ${registry} | ${program} get\``;
    return { registry, problem: `${program} ${how}.` };
  }
}

/** A config's keys may be URLs. */
function canonical(key: string): string {
  const host = key.replace(/^https?:\/\/|\/.*$/gi, "").toLowerCase();
  return /^(index\.|registry-1\.)?docker\.io$/.test(host) ? HUB : host;
}
