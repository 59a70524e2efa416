import { ensurePythonImage } from "../../../scripts/setup/images.mjs";
import { ensureUvImage } from "../../../scripts/setup/toolchains.mjs";
import { archive } from "../../support/archive.ts";
import type { Project } from "../project.ts";
import { digest, type Registry } from "../registry.ts";

const WHEEL = "greeting-1.0-py3-none-any.whl";

function publishGreeting(registry: Registry) {
  const files = {
    "greeting.py": 'text = "hello"\n',
    "greeting-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
    "greeting-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  };
  const record = "greeting-1.0.dist-info/RECORD";
  const wheel = archive("zip", { ...files, [record]: [...Object.keys(files), record, ""].join(",,\n") });
  const [url, sha256] = [registry.publish("greeting", `/files/${WHEEL}`, wheel), digest("sha256", wheel)];
  registry.index("/simple/greeting/", `<!DOCTYPE html><a href="${url}#sha256=${sha256}">${WHEEL}</a>`, "text/html");
  return { url, sha256 };
}

export async function pip(registry: Registry): Promise<Project> {
  publishGreeting(registry);
  return {
    files: { "requirements.txt": "greeting==1.0\n" },
    packages: ["greeting"],
    userEnv: { PIP_INDEX_URL: `${registry.url}/simple` },
    image: await ensurePythonImage(process.env.DOCKER_HOST),
    // Without this, pip caches only what came by HTTPS.
    env: { PIP_TRUSTED_HOST: registry.host },
    check: "python -c 'import greeting'",
    bump: "echo '# A comment.' >> requirements.txt",
  };
}

export async function uv(registry: Registry): Promise<Project> {
  const { url, sha256 } = publishGreeting(registry);
  const pyproject = `[project]
name = "app"
version = "1.0.0"
requires-python = ">=3.9"
dependencies = ["greeting"]

[[tool.uv.index]]
url = "${registry.url}/simple"
default = true
`;
  const lockfile = `version = 1
requires-python = ">=3.9"

[[package]]
name = "app"
version = "1.0.0"
source = { virtual = "." }
dependencies = [{ name = "greeting" }]

[package.metadata]
requires-dist = [{ name = "greeting" }]

[[package]]
name = "greeting"
version = "1.0"
source = { registry = "${registry.url}/simple" }
wheels = [{ url = "${url}", hash = "sha256:${sha256}" }]
`;
  return {
    files: { "pyproject.toml": pyproject, "uv.lock": lockfile },
    packages: ["greeting"],
    image: await ensureUvImage(process.env.DOCKER_HOST),
    // `init` would add pytest, which this registry does not have.
    setup: { run: "uv sync --locked --no-python-downloads", inputs: ["pyproject.toml", "uv.lock"] },
    check: ".venv/bin/python -c 'import greeting'",
    bump: `sed -i 's/^version = "1.0.0"/version = "1.0.1"/' pyproject.toml uv.lock`,
  };
}
