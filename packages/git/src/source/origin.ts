import { resolve } from "node:path";
import { isUrl } from "../repo/transport.ts";
import { runForLine } from "../run/run.ts";
import { readConfig } from "./config.ts";
import type { LocalRepo } from "./local.ts";

/** Where the user has a repository or one of its submodules: in a folder on this machine, or only at a URL. */
export type Origin = { local: LocalRepo; url?: undefined } | { local?: undefined; url: string };

export interface NamedRemote {
  name: string;
  /** A URL, or an absolute path. */
  url: string;
}

/** The remote that a plain `git fetch` would ask. */
export async function defaultRemote({ local, url }: Origin): Promise<NamedRemote | undefined> {
  if (!local) return { name: "origin", url };
  const config = await readConfig(local.place);
  const branch = await runForLine(local.place, ["branch", "--show-current"]);
  const others = [...config.keys()].map((key) => /^remote\.(.+)\.url$/.exec(key)?.[1]);
  for (const name of [config.get(`branch.${branch}.remote`), "origin", ...others]) {
    const found = config.get(`remote.${name}.url`);
    if (name && found) return { name, url: isUrl(found) ? found : resolve(local.place.cwd, found) };
  }
  return undefined;
}
