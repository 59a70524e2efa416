import { onTestFinished, vi } from "vitest";
import { Project } from "../src/init/project.ts";
import { surveyFolder } from "../src/init/survey.ts";

export type Files = Record<string, string | object>;

/** A repository in memory, on a machine with no package manager. An object stands for its JSON. */
export function projectOf(files: Files, folder = "", ignored: Files = {}): Project {
  const read = (path: string): string | undefined => {
    const content = files[path] ?? ignored[path];
    return typeof content === "object" ? JSON.stringify(content) : content;
  };
  return new Project({ root: "/repo", files: new Set(Object.keys(files)), read, setting: async () => "" }, folder);
}

export function surveyOf(files: Files, folder = "") {
  for (const name of ["GOPROXY", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"]) vi.stubEnv(name, "");
  vi.stubEnv("CARGO_HOME", "/nowhere");
  onTestFinished(() => void vi.unstubAllEnvs());
  return surveyFolder(projectOf(files, folder));
}
