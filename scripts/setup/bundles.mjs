import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { checkout, run, SetupError, say } from "./machine.mjs";
import { sourceDigest } from "./source-digest.mjs";
import { remake } from "./stamps.mjs";

const dist = join(checkout, "dist");
const COMMON_INPUTS = ["package.json", "pnpm-lock.yaml", "tsconfig.base.json", "scripts/setup/bundles.mjs"];
const OLD_CHUNK_MS = 24 * 60 * 60 * 1000;

// Optional native speed-ups, each loaded in a try block by a library that works without it.
const NATIVE_ADDONS = ["*.node", "cpu-features", "msgpackr-extract", "bufferutil", "utf-8-validate"];

// What bundled CommonJS code expects to find in scope. The odd names cannot clash with a library's own.
const COMMONJS_SCOPE = `import { createRequire as __loopyardRequire } from "node:module";
import { fileURLToPath as __loopyardPath } from "node:url";
const require = __loopyardRequire(import.meta.url);
const __loopyardFile = __loopyardPath(import.meta.url), __loopyardDir = __loopyardPath(new URL(".", import.meta.url));`;

// dockerode loads SSH and gRPC at once, though most engines need neither. Each of the two modules exports one function,
// and becomes a file that is not even parsed until that is called.
const deferDockerExtras = {
  name: "defer-docker-extras",
  setup(build) {
    build.onResolve({ filter: /^\.\/(ssh|session)$/ }, ({ path, importer, resolveDir }) =>
      /docker(ode|-modem)\/lib\//.test(importer) ? { path, namespace: "deferred", pluginData: resolveDir } : undefined,
    );
    build.onResolve({ filter: /./, namespace: "deferred" }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: "deferred" }, async ({ path, pluginData }) => {
      const name = `docker-${basename(path)}`;
      await bundleCommonJs(name, join(pluginData, `${path}.js`));
      return { contents: `module.exports = (...args) => require("./${name}.cjs")(...args);` };
    });
  },
};

// Zod's messages in dozens of languages are half of its size.
const englishOnly = {
  name: "english-only",
  setup(build) {
    build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

const PARTS = {
  shim: {
    entry: "packages/sandbox/src/shim/main.ts",
    output: "dist/shim.cjs",
    sources: () => ["packages/sandbox/src", "packages/core/src"],
    make: (entry) => bundleCommonJs("shim", entry),
  },
  cli: {
    entry: "packages/cli/src/main.ts",
    output: "dist/loopyard.js",
    sources: () =>
      readdirSync(join(checkout, "packages"))
        .filter((name) => name !== "dashboard" && !name.startsWith("."))
        .flatMap((name) => [`packages/${name}/src`, `packages/${name}/package.json`]),
    make: bundleCli,
  },
  dashboard: {
    entry: "packages/dashboard/index.html",
    output: "dist/dashboard/index.html",
    sources: () => ["packages/dashboard", "packages/core/src"],
    make: () => {
      const cwd = join(checkout, "packages/dashboard");
      const args = ["build", "--outDir", join(dist, "dashboard"), "--emptyOutDir"];
      run(join(cwd, "node_modules/.bin/vite"), args, { cwd, env: { NODE_ENV: "production" } });
    },
  },
};

/** Builds those of the parts whose sources have changed. */
export async function build(names = defaultParts()) {
  for (const name of names) {
    if (!Object.hasOwn(PARTS, name)) {
      throw new SetupError(`There is no part "${name}" to build. The parts are ${Object.keys(PARTS).join(", ")}.`);
    }
    const { entry, output, sources, make } = PARTS[name];
    if (!existsSync(join(checkout, entry))) throw new SetupError(`Cannot build the ${name}: ${entry} is missing.`);
    await remake(name, { inputs: [...COMMON_INPUTS, ...sources()], output }, () => {
      say(`building the ${name}`);
      return make(entry);
    });
  }
}

function defaultParts() {
  return Object.keys(PARTS).filter((name) => name !== "dashboard" || existsSync(join(checkout, PARTS[name].entry)));
}

async function bundleCli(entry) {
  await bundle({
    entryPoints: { loopyard: entry },
    format: "esm",
    splitting: true,
    // Parsing is a third of a controller's start. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 500,
    plugins: [deferDockerExtras, englishOnly],
    // Beside the entry, so that import.meta.url leads to the same folder from any module.
    chunkNames: "chunk-[hash]",
    banner: { js: COMMONJS_SCOPE },
    define: {
      __filename: "__loopyardFile",
      __dirname: "__loopyardDir",
      SOURCE_DIGEST: JSON.stringify(sourceDigest(checkout)),
    },
    // Its main file is a UMD wrapper, whose calls to require no bundler can follow.
    alias: { "jsonc-parser": "./packages/plans/node_modules/jsonc-parser/lib/esm/main.js" },
  });
  // A controller that is running may yet load a chunk of the build before, so these are not removed at once.
  for (const name of readdirSync(dist).filter((file) => file.startsWith("chunk-"))) {
    if (Date.now() - statSync(join(dist, name)).mtimeMs > OLD_CHUNK_MS) rmSync(join(dist, name));
  }
}

function bundleCommonJs(name, entry) {
  return bundle({ entryPoints: { [name]: entry }, format: "cjs", outExtension: { ".js": ".cjs" } });
}

async function bundle(options) {
  const esbuild = await import("esbuild");
  const common = { absWorkingDir: checkout, outdir: dist, bundle: true, platform: "node", target: "node20" };
  const { outputFiles } = await esbuild
    .build({ ...common, external: NATIVE_ADDONS, write: false, logLevel: "warning", ...options })
    .catch((error) => {
      throw error.errors ? new SetupError("The build failed, for the reasons above.") : error;
    });
  // Chunks first and each by rename, so that a process that starts meanwhile never reads half a build.
  const isChunk = (file) => Number(file.path.startsWith(join(dist, "chunk-")));
  for (const file of outputFiles.sort((a, b) => isChunk(b) - isChunk(a))) {
    mkdirSync(dirname(file.path), { recursive: true });
    writeFileSync(`${file.path}.new`, file.contents, { mode: isChunk(file) ? 0o644 : 0o755 });
    renameSync(`${file.path}.new`, file.path);
  }
}
