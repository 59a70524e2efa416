import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { digest, type Registry } from "../caches/registry.ts";
import { archive } from "../support/archive.ts";
import type { Yard } from "../support/index.ts";

interface Options {
  /** In place of the official one that `init` names, which cannot be pulled everywhere. */
  image?: string;
  folder?: string;
  env?: Record<string, string>;
}

/** Runs `init`, commits what it wrote, and returns what `validate --try` finds of each check. */
export async function initAndTry(yard: Yard, { image, folder = "", env }: Options = {}) {
  const cwd = join(yard.repo.dir, folder);
  expect(await yard.start(["init"], { cwd, env }).ended).toMatchObject({ code: 0 });
  const file = join(cwd, "loopyard.yaml");
  if (image) writeFileSync(file, readFileSync(file, "utf8").replace(/^ {2}image: .*/m, `  image: ${image}`));
  yard.repo.git("add", ".");
  yard.repo.commit({}, "Add Loopyard");
  const [group] = JSON.parse((await yard.start(["validate", "--try", "--json"], { cwd }).ended).stdout).try.groups;
  expect(group).toMatchObject({ setupFailure: null, refusedHosts: [], missing: [] });
  return group.checks;
}

/** Publishes a Python package that holds `files`. Returns its entry in a uv.lock. */
export function publishWheel(registry: Registry, name: string, files: Record<string, string>) {
  const info = `${name}-1.0.dist-info`;
  const all = {
    ...files,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  };
  const wheel = archive("zip", {
    ...all,
    [`${info}/RECORD`]: [...Object.keys(all), `${info}/RECORD`, ""].join(",,\n"),
  });
  const file = `${name}-1.0-py3-none-any.whl`;
  const [url, sha256] = [registry.publish(name, `/files/${file}`, wheel), digest("sha256", wheel)];
  registry.index(`/simple/${name}/`, `<!DOCTYPE html><a href="${url}#sha256=${sha256}">${file}</a>`, "text/html");
  return `[[package]]
name = "${name}"
version = "1.0"
source = { registry = "${registry.url}/simple" }
wheels = [{ url = "${url}", hash = "sha256:${sha256}" }]
`;
}

/** A package that lets a virtual environment import the image's own pytest. */
export const publishPytest = (registry: Registry) =>
  publishWheel(registry, "pytest", {
    "pytest.pth":
      "import site, sys; sys.path += site.getsitepackages([sys.base_prefix]) + ['/usr/lib/python3/dist-packages']\n",
  });
