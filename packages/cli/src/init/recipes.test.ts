import { expect, onTestFinished, test, vi } from "vitest";
import { tempDir, write } from "../../../git/test/helpers.ts";
import { Project } from "./project.ts";
import { recipeFor } from "./recipes.ts";

function recipeOf(files: Record<string, string>) {
  const project = new Project(tempDir());
  write(project.root, files);
  vi.spyOn(project, "setting").mockResolvedValue("");
  vi.stubEnv("CARGO_HOME", tempDir());
  onTestFinished(() => void vi.unstubAllEnvs());
  return recipeFor(project);
}

test.each([
  ['[project]\nname = "a"\n[project.optional-dependencies]\ndocs = []\ntest = ["x"]\n', ' -e ".[test]"'],
  ['\ufeff[ project ]\r\nname = "a"\r\noptional-dependencies = { "dev" = ["x"] }\r\n', ' -e ".[dev]"'],
  ['[tool.poetry]\nname = "a"\n', " -e ."],
  ['[tool.ruff]\nhelp = """\n[project]\n"""\n', ""],
])("pyproject.toml says what to install (%#)", async (text, targets) => {
  expect((await recipeOf({ "pyproject.toml": text })).setup.run).toBe(`pip install --user pytest${targets}`);
});

test("a pyproject.toml that is not TOML is refused with its line", async () => {
  await expect(recipeOf({ "pyproject.toml": "[project]\nname = a\n" })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining("pyproject.toml:2: this is not valid TOML"),
  });
});

test("Cargo's mirror is the one that replaces crates.io", async () => {
  const config = `[source.unused]\nregistry = "sparse+https://old.example.com/"
[source.crates-io]\nreplace-with = "ours"\n[registries]\nours = { index = 'sparse+https://new.example.com/' }\n`;
  expect((await recipeOf({ "Cargo.toml": "", ".cargo/config.toml": config })).network).toEqual(["new.example.com"]);
});
