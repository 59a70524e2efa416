// Where each tool keeps its cache: its own default place, or the one that the container's variables name.
import { posix } from "node:path";
import type { CachePlace } from "../channel/protocol.ts";
import { HOME, PNPM_STORE, WORKSPACE } from "../layout.ts";

type Env = Record<string, string | undefined>;

const at = (...parts: string[]): string => posix.resolve(WORKSPACE, ...parts);
const cacheHome = (env: Env): string => env.XDG_CACHE_HOME || at(HOME, ".cache");
const npmCache = (env: Env): string => at(env.npm_config_cache || env.NPM_CONFIG_CACHE || at(HOME, ".npm"), "_cacache");

/** npm's package files, each named by the hash of its content. */
export function npmContent(env: Env): string {
  return at(npmCache(env), "content-v2");
}

export function downloadPlaces(env: Env): CachePlace[] {
  const cargo = env.CARGO_HOME || at(HOME, ".cargo");
  const paths = [
    npmCache(env),
    env.npm_config_store_dir || env.pnpm_config_store_dir || PNPM_STORE,
    at(cacheHome(env), "pnpm"),
    at(env.COREPACK_HOME || at(cacheHome(env), "node/corepack")),
    env.YARN_CACHE_FOLDER || at(cacheHome(env), "yarn"),
    at(env.YARN_GLOBAL_FOLDER || at(HOME, ".yarn/berry"), "cache"),
    env.PIP_CACHE_DIR || at(cacheHome(env), "pip"),
    env.UV_CACHE_DIR || at(cacheHome(env), "uv"),
    env.GOMODCACHE || at(env.GOPATH?.split(":")[0] || at(HOME, "go"), "pkg/mod"),
    at(cargo, "registry"),
    at(cargo, "git"),
  ];
  return paths.map((path) => ({ path: at(path), kind: "downloads" }));
}

export function compilerPlaces(env: Env): CachePlace[] {
  return [
    { path: at(env.GOCACHE || at(cacheHome(env), "go-build")), kind: "go-build" },
    { path: at(env.CARGO_TARGET_DIR || WORKSPACE), kind: "cargo-target" },
  ];
}
