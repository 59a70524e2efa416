import { shellWord } from "@loopyard/core";
import type { Project } from "../project.ts";
import { type Check, checkIn, noTestsNote, REPORT, type Recipe } from "../recipe.ts";
import { registryOf } from "../registry.ts";
import { inFolder, spaced } from "../shell.ts";
import { installerOf } from "./installers.ts";
import { imageForPython } from "./version.ts";

const CONFIGS = ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"];

function pythonChecks(project: Project, prefix: string | undefined): { checks: Check[]; notes: string[] } {
  const python = spaced(prefix, "python");
  const pytest = (paths?: string): Check =>
    checkIn(
      project.folder,
      spaced(python, `-m pytest --continue-on-collection-errors --junitxml=${REPORT}`, paths),
      REPORT,
    );
  const files = project.files();
  const config = CONFIGS.map((file) => project.read(file)).join("\n");
  const usual = files.filter((file) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(file));
  // unittest finds any test*.py by itself, but pytest has to be given those files by name.
  const others = files.filter((file) => /(^|\/)test[^/]*\.py$/.test(file) && /\bdef test/.test(project.read(file)));

  const requirements = files
    .filter((file) => /requirements.*\.txt$|^Pipfile$/.test(file))
    .map((file) => project.read(file));
  if (
    project.has("manage.py") &&
    ![config, ...requirements].some((text) => /pytest[-_]django|DJANGO_SETTINGS_MODULE/.test(text))
  ) {
    const note =
      "Django's own runner writes no report, so code that exits early would pass the check. " +
      `With pytest-django, use this check:\n  - { run: ${JSON.stringify(pytest().run)}, report: ${pytest().report} }`;
    return { checks: [checkIn(project.folder, `${python} manage.py test`)], notes: [note] };
  }
  if (usual.length > 0 || /python_files|--doctest/.test(config)) return { checks: [pytest()], notes: [] };
  if (others.length > 0) return { checks: [pytest(others.map(shellWord).join(" "))], notes: [] };
  // pytest exits with 5 while it finds no test.
  const commands = [`${python} -m compileall -q -x '/\\.' .`, `{ ${python} -m pytest || test $? = 5; }`];
  return { checks: commands.map((run) => checkIn(project.folder, run)), notes: [noTestsNote(pytest())] };
}

export async function pythonRecipe(project: Project): Promise<Recipe> {
  const { name, install, inputs, prefix, hosts } = installerOf(project);
  const { checks, notes } = pythonChecks(project, prefix);
  const version = imageForPython(project);
  if (project.has("pdm.lock"))
    notes.push("Setup installs with pip, which does not read pdm.lock. Change `setup` if the versions matter.");

  const configured = await project.setting("python3", "-m", "pip", "config", "get", "global.index-url");
  const { UV_DEFAULT_INDEX, UV_INDEX_URL, PIP_INDEX_URL } = process.env;
  const index = registryOf(
    [...(name === "uv" ? [UV_DEFAULT_INDEX, UV_INDEX_URL] : []), PIP_INDEX_URL, configured],
    "https://pypi.org/simple",
  );
  // Poetry takes an index from the project alone.
  const network = new Set([index.host, ...hosts, ...(name === "Poetry" && hosts.length === 0 ? ["pypi.org"] : [])]);
  if (network.has("pypi.org")) network.add("files.pythonhosted.org");
  // uv's variable would override a default index that the project names.
  const hasOwnIndex = /^\s*(default\s*=\s*true|index-url\s*=)/m.test(
    project.read("pyproject.toml") + project.read("uv.toml"),
  );
  const indexVariables = index.isUsual
    ? []
    : ["PIP_INDEX_URL", ...(name === "uv" && !hasOwnIndex ? ["UV_DEFAULT_INDEX"] : [])];
  return {
    language: "python",
    label: `Python with ${name}`,
    ...version,
    setup: { run: inFolder(project.folder, install), inputs },
    network: [...network],
    env: {
      PYTHONDONTWRITEBYTECODE: "1",
      ...Object.fromEntries(indexVariables.map((variable) => [variable, index.url])),
    },
    checks,
    notes: [...version.notes, ...notes],
  };
}
