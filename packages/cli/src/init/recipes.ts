import { homedir } from "node:os";
import { join } from "node:path";
import { fieldsOf } from "@loopyard/core";
import { nodeRecipe } from "./node.ts";
import { Project, type Recipe, registryOf } from "./project.ts";

async function pythonRecipe(project: Project): Promise<Recipe> {
  const lists = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"].filter((file) =>
    project.has(file),
  );
  const pyproject = project.readToml("pyproject.toml");
  const extras = Object.keys(fieldsOf(fieldsOf(pyproject.project)["optional-dependencies"]));
  const extra = extras.find((name) => ["test", "tests", "dev"].includes(name));
  // A table such as [tool.poetry.group.dev] alone does not describe a package.
  const describesPackage = (table: unknown): boolean => "name" in fieldsOf(table);
  const isPackage =
    project.has("setup.py") || "project" in pyproject || describesPackage(fieldsOf(pyproject.tool).poetry);
  const targets = [...lists.map((file) => `-r ${file}`), ...(isPackage ? [extra ? `-e ".[${extra}]"` : "-e ."] : [])];
  const configured = await project.setting("python3", "-m", "pip", "config", "get", "global.index-url");
  const index = registryOf([process.env.PIP_INDEX_URL, configured], "https://pypi.org/simple");
  return {
    label: "Python",
    image: `python:${/^3\.\d+/.exec(project.read(".python-version"))?.[0] ?? "3.12"}`,
    setup: {
      run: ["pip install --user pytest", ...targets].join(" "),
      inputs: ["requirements*.txt", "pyproject.toml", "setup.py", "setup.cfg"],
    },
    network: index.isUsual ? [index.host, "files.pythonhosted.org"] : [index.host],
    env: { PYTHONDONTWRITEBYTECODE: "1", ...(index.isUsual ? {} : { PIP_INDEX_URL: index.url }) },
    check: { run: "python -m pytest --junitxml=junit.xml", report: "junit.xml" },
  };
}

/** The sparse index that a Cargo config puts in place of crates.io, or else the first that it names as a source. */
function cargoMirror(config: Record<string, unknown>): string | undefined {
  const sources = fieldsOf(config.source);
  const replacement = String(fieldsOf(sources["crates-io"])["replace-with"]);
  const indexes = [
    fieldsOf(sources[replacement]).registry,
    fieldsOf(fieldsOf(config.registries)[replacement]).index,
    ...Object.values(sources).map((source) => fieldsOf(source).registry),
  ];
  return indexes
    .map(String)
    .find((index) => index.startsWith("sparse+"))
    ?.slice("sparse+".length);
}

function rustRecipe(project: Project): Recipe {
  const own = project.readToml(".cargo/config.toml");
  const user = new Project(process.env.CARGO_HOME ?? join(homedir(), ".cargo")).readToml("config.toml");
  const mirrors = [own, user].map(cargoMirror);
  const index = registryOf(mirrors, "https://index.crates.io/");
  const config = `[source.crates-io]\\nreplace-with = "mirror"\\n[source.mirror]\\nregistry = "sparse+%s"\\n`;
  // The official image sets CARGO_HOME, and lets any user write there.
  const useMirror = `mkdir -p "$CARGO_HOME" && printf '${config}' '${index.url.replaceAll("'", "%27")}' > "$CARGO_HOME/config.toml" && `;
  return {
    label: "Rust",
    image: "rust:1",
    setup: {
      run: `${index.isUsual || mirrors[0] ? "" : useMirror}cargo fetch`,
      inputs: ["**/Cargo.toml", "Cargo.lock"],
    },
    network: index.isUsual ? [index.host, "static.crates.io"] : [index.host],
    env: {},
    check: { run: "cargo test --offline" },
  };
}

async function goRecipe(project: Project): Promise<Recipe> {
  const configured = process.env.GOPROXY ?? (await project.setting("go", "env", "GOPROXY"));
  const proxy = registryOf(configured.split(/[,|]/), "https://proxy.golang.org");
  return {
    label: "Go",
    image: "golang:1",
    setup: {
      run: 'GOBIN="$HOME/.local/bin" go install gotest.tools/gotestsum@v1.13.0 && go mod download',
      inputs: ["go.mod", "go.sum"],
    },
    network: [proxy.host, "sum.golang.org"],
    env: proxy.isUsual ? {} : { GOPROXY: proxy.url },
    check: { run: "gotestsum --junitfile junit.xml ./...", report: "junit.xml" },
  };
}

/** Node comes last, since projects in other languages often keep a package.json for their tools. */
export async function recipeFor(project: Project): Promise<Recipe | undefined> {
  if (project.has("Cargo.toml")) return rustRecipe(project);
  if (project.has("go.mod")) return goRecipe(project);
  if (["pyproject.toml", "setup.py", "requirements.txt", "pytest.ini"].some((file) => project.has(file)))
    return pythonRecipe(project);
  return project.has("package.json") ? nodeRecipe(project) : undefined;
}
