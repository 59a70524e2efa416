import { expect, test, vi } from "vitest";
import { type Files, surveyOf } from "../../test/project.ts";
import { withImage } from "./image.ts";

test.each<[Files, string | undefined, string | undefined]>([
  [{ "package.json": {} }, undefined, "node:26"],
  [{ "package.json": {} }, "No way there.", undefined],
  [{ "package.json": {}, ".nvmrc": "24" }, "No way there.", "node:24"],
  [{ "setup.py": "" }, "No way there.", "python:3.14"],
])(
  "only a guessed Node that cannot be pulled gives way to Loopyard's own image (%#)",
  async (files, problem, image) => {
    const survey = await surveyOf(files);
    vi.stubEnv("LOOPYARD_BASE_IMAGE", "");
    const { environment, notes } = await withImage(survey, undefined, async () => problem);
    expect(environment.image).toBe(image);
    expect(/No way there.*own image/.test(notes.join())).toBe(image === undefined);
  },
);
