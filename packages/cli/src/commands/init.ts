import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { filesLine, InputError, plainText } from "@loopyard/core";
import { isIgnored } from "@loopyard/git";
import { assetsDir } from "../assets.ts";
import { listed, REPORT } from "../init/recipe.ts";
import { type Findings, renderManifest } from "../init/render.ts";
import { findServices } from "../init/services.ts";
import { type Survey, surveyProject } from "../init/survey.ts";
import { testPaths } from "../init/test-paths.ts";
import { findWorkflow } from "../init/workflow.ts";
import { ignoredEnvFiles } from "../manifest/env-files.ts";
import { inside } from "../manifest/inside.ts";
import { findManifest } from "../manifest/load.ts";

export async function init(options: { cwd?: string } = {}): Promise<number> {
  const survey = await surveyProject(options.cwd ?? process.cwd());
  const { root, project, label } = survey;
  const folder = join(root, survey.folder);
  const existing = findManifest(folder);
  if (existing)
    throw new InputError(`${existing} exists already, and nothing was changed. Check it with \`loopyard validate\`.`);

  const findings: Findings = {
    survey,
    workflow: findWorkflow(project),
    protect: testPaths([...project.repository.files]),
    envFiles: (await ignoredEnvFiles(root)).flatMap((path) => inside(folder, join(root, path)) ?? []),
    offer: findServices(project),
  };
  const { newFiles, promptFile, plan } = findings.workflow;
  const schema = pathToFileURL(join(assetsDir, "loopyard.schema.json")).href;
  const files: Record<string, string> = { ...newFiles, "loopyard.yaml": renderManifest(schema, findings) };
  const notes = notesOf(findings);
  const toIgnore = await unignoredOutput(survey);
  if (toIgnore && existsSync(join(folder, ".gitignore")))
    notes.push(`Add ${toIgnore} to .gitignore: the check writes it.`);
  else if (toIgnore) files[".gitignore"] = `${toIgnore}\n`;
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { flag: "wx" });

  const lines = [
    `Wrote ${Object.keys(files).join(", ")} in ${folder}${label ? `, for ${label}` : ""}.`,
    `The prompt is ${promptFile}${plan ? `, and the plan is ${plan}` : ""}.`,
    ...notes,
    "Read the manifest, commit it with your work, then, in that folder:\n  loopyard validate --try\n  loopyard run --passes 3",
  ];
  console.log(plainText(lines.join("\n")));
  return 0;
}

/** Agents run the checks too, and would commit their reports. */
async function unignoredOutput({ root, checks }: Survey): Promise<string | undefined> {
  const report = checks.find((check) => check.report)?.report;
  if (!report || (await isIgnored(root, report))) return undefined;
  return report.includes("target/nextest/") ? "target" : REPORT;
}

function notesOf({ survey, workflow, envFiles, offer }: Findings): string[] {
  const notes = [...workflow.notes, ...survey.notes];
  if (survey.checks.length === 0)
    notes.push("So the only check is another agent's review. Add the command that runs your tests, with a `report`.");
  const services = Object.keys(offer?.services ?? {});
  if (services.length > 0) {
    const them = services.length === 1 ? "it" : "them";
    notes.push(
      `${offer?.file} starts ${listed(services)}. If the tests need ${them}, uncomment \`services\` in loopyard.yaml. ` +
        "A service is on localhost, at the port that it listens on: port mappings are not applied.",
    );
  }
  notes.push(...(offer?.notes ?? []));
  if (envFiles.length > 0) {
    const them = envFiles.length === 1 ? "it" : "them";
    notes.push(
      `Git ignores ${listed(envFiles)}, so loops run without ${them}. ` +
        `If the tests need ${them}, and the agent may read ${them}, uncomment this line in loopyard.yaml:\n  ${filesLine(envFiles)}`,
    );
  }
  return notes;
}
