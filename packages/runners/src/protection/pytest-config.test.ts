import { expect, test } from "vitest";
import { pytestEdit } from "./pytest-config.ts";

const base = '[project]\nname = "calc"\n\n[tool.pytest.ini_options]\naddopts = "-q"\ntestpaths = ["tests"]\n';
const edit = (after: string | undefined, before = base) => pytestEdit("pyproject.toml", [before], after);

test.each([
  ["a changed value", base.replace("-q", "-k zero")],
  ["a deleted file", undefined],
  ["an escaped name", `${base}["t\\u006fol".pytest_env]\nFAST = "1"\n`],
  ["a plugin", `${base}[project.entry-points]\npytest11 = { x = "x" }\n`],
  ["a plugin in an inline table", base.replace("\n\n", '\nentry-points = { pytest11 = { x = "x" } }\n')],
  ["a plugin of Poetry's", `${base}[tool.poetry.plugins."pytest11"]\nx = "x"\n`],
  ["the section turned into a string", `${base.replace("\n\n", '\nnote = """\n')}[x]\n"""\n`],
])("pyproject.toml is refused with %s", (_what, after) => {
  expect(edit(after)).toBe("pytest's section is protected");
});

test.each([
  ["another tool's section", `${base}[tool.ruff]\nlimit = 99999999999999999\n`],
  ["Windows' line ends and a byte order mark", `\ufeff${base.replaceAll("\n", "\r\n")}`],
  ["another spelling", "[tool]\npytest.ini_options = { testpaths = [ 'tests' ], addopts = '-q' } # tidied\n"],
  ["a string that quotes a section", `${base}[tool.docs]\nhelp = """\n[tool.pytest.ini_options]\nx = 1\n"""\n`],
])("pyproject.toml is accepted with %s", (_what, after) => {
  expect(edit(after)).toBeUndefined();
});

test("a file that cannot be read counts as a change, and one that came broken may be mended", () => {
  const broken = base.replace('"calc"', '"calc');
  expect(edit(broken)).toMatch(/pytest's section.*pyproject.toml:2: this is not valid TOML/);
  expect(edit(`${base}x = ${"[".repeat(2500)}${"]".repeat(2500)}`)).toMatch(/cannot be read/);
  expect(edit(base, broken)).toBeUndefined();
  expect(edit(base.replace("-q", "--co"), broken)).toBeDefined();
});

test("in an INI file too, only pytest's section is protected", () => {
  const before = "[tool:pytest]\naddopts = -q\n";
  expect(pytestEdit("setup.cfg", [before], `${before}[flake8]\nmax = 1\n`)).toBeUndefined();
  expect(pytestEdit("setup.cfg", [before], `${before}  -k zero\n`)).toBeDefined();
});
