import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { filesLine, InputError, plainText } from "@loopyard/core";
import { isIgnored, projectFiles, topLevel } from "@loopyard/git";
import { assetsDir } from "../assets.ts";
import { Project } from "../init/project.ts";
import { recipeFor } from "../init/recipes.ts";
import { renderManifest } from "../init/render.ts";
import { testPaths } from "../init/test-paths.ts";
import { findWorkflow } from "../init/workflow.ts";
import { ignoredEnvFiles } from "../manifest/env-files.ts";
import { findManifest } from "../manifest/load.ts";

export async function init(options: { cwd?: string } = {}): Promise<number> {
  const cwd = options.cwd ?? process.cwd();
  const root = await topLevel(cwd);
  if (!root) throw new InputError(`${cwd} is not in a git repository. Run \`git init\` first.`);
  const existing = findManifest(root);
  if (existing)
    throw new InputError(`${existing} exists already, and nothing was changed. Check it with \`loopyard validate\`.`);

  const project = new Project(root);
  const recipe = await recipeFor(project);
  const workflow = findWorkflow(project);
  const protect = testPaths(await projectFiles(root));
  const envFiles = await ignoredEnvFiles(root);
  const schema = pathToFileURL(join(assetsDir, "loopyard.schema.json")).href;
  const { newFiles, notes, promptFile, plan } = workflow;
  const files: Record<string, string> = {
    ...newFiles,
    "loopyard.yaml": renderManifest(schema, recipe, workflow, protect, envFiles),
  };
  // Agents run the check too, and would commit its report.
  const report = recipe?.check.report;
  if (report && !(await isIgnored(root, report))) {
    if (project.has(".gitignore")) notes.push(`Add ${report} to .gitignore: the check writes it.`);
    else files[".gitignore"] = `${report}\n`;
  }
  for (const [name, text] of Object.entries(files)) await writeFile(join(root, name), text, { flag: "wx" });

  const written = Object.keys(files);
  if (recipe?.note) notes.push(recipe.note);
  if (!recipe) notes.push("Found no Node, Python, Rust or Go project. Replace the check `make test` with your own.");
  if (envFiles.length > 0) {
    const them = envFiles.length === 1 ? "it" : "them";
    notes.push(
      `Git ignores ${new Intl.ListFormat("en-GB").format(envFiles)}, so loops run without ${them}. ` +
        `If the tests need ${them}, and the agent may read ${them}, uncomment this line in loopyard.yaml:\n  ${filesLine(envFiles)}`,
    );
  }
  const lines = [
    `Wrote ${written.join(", ")} in ${root}${recipe ? `, for ${recipe.label}` : ""}.`,
    `The prompt is ${promptFile}${plan ? `, and the plan is ${plan}` : ""}.`,
    ...notes,
    "Read the manifest, commit it with your work, then, in that folder:\n  loopyard validate\n  loopyard run --passes 3",
  ];
  console.log(plainText(lines.join("\n")));
  return 0;
}
