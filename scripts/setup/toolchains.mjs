// The package managers and compilers that the tests of the caches run. Each is fetched when a test first asks for it.
import * as fs from "node:fs";
import { join } from "node:path";
import { installFromCondaForge } from "./conda.mjs";
import { hasImage } from "./engine-api.mjs";
import { ensureOfficialOrStandIn, ensurePythonImage, PYTHON_IMAGE } from "./images.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, run, say } from "./machine.mjs";
import { buildImage } from "./stand-in.mjs";

const UV_IMAGE = "loopyard/test:uv";

export function ensureGoImage(host) {
  return ensureOfficialOrStandIn(host, "golang:1", "go");
}

export function ensureRustImage(host) {
  return ensureOfficialOrStandIn(host, "rust:1", "rust");
}

/** Gives the engine an image with Python, pip and uv. Returns its name. */
export async function ensureUvImage(host) {
  await ensure(
    `the uv image of ${host}`,
    () => hasImage(host, UV_IMAGE),
    async () => {
      const base = await ensurePythonImage(host);
      // A machine that could not pull Python's image is taken to be cut off from PyPI too.
      const uv = (await hasImage(host, PYTHON_IMAGE)) ? undefined : await ensureUvProgram();
      await buildImage(host, { tag: UV_IMAGE, recipe: "test-uv.Dockerfile", base }, (context) => {
        fs.mkdirSync(join(context, "bin"));
        if (uv) fs.copyFileSync(uv, join(context, "bin/uv"));
      });
    },
  );
  return UV_IMAGE;
}

async function ensureUvProgram() {
  const prefix = join(cacheDir, "uv");
  const program = join(prefix, "bin/uv");
  const otherwise = `The tests of the caches need uv. Install micromamba, or copy uv's Linux build to ${program}.`;
  await ensure(
    prefix,
    () => fs.existsSync(program),
    () => installFromCondaForge("uv", prefix, otherwise),
  );
  return program;
}

/** Fetches a package from the registry in npm's own config. Returns the path of its tarball. */
export async function ensureNpmTarball(name, version) {
  const folder = join(cacheDir, "tarballs");
  const tarball = join(folder, `${encodeURIComponent(name)}@${version}.tgz`);
  await ensure(
    tarball,
    () => fs.existsSync(tarball),
    () => {
      say(`fetching ${name} ${version} into ${folder}`);
      fs.mkdirSync(folder, { recursive: true });
      const packed = run("npm", ["pack", "--ignore-scripts", `${name}@${version}`], { cwd: folder });
      fs.renameSync(join(folder, packed), tarball);
    },
  );
  return tarball;
}
