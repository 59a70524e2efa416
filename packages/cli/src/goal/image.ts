import { oneLine } from "@loopyard/core";
import type { Survey } from "../init/survey.ts";

/**
 * Settles a goal's image, since there is no manifest to correct first. One that the user has named beats one that is only
 * guessed, and LOOPYARD_BASE_IMAGE names one with Node. Loopyard's own also serves if the guessed Node cannot be had.
 */
export async function withImage(
  survey: Survey,
  given: string | undefined,
  pullProblem: (image: string) => Promise<string | undefined>,
): Promise<Survey> {
  const { environment, imageGuess, notes } = survey;
  const using = (image: string | undefined, ...more: string[]): Survey => ({
    ...survey,
    environment: { ...environment, image },
    notes: [...more, ...notes.filter((note) => note !== imageGuess)],
  });
  if (given) return using(given);
  const guessed = String(environment.image);
  if (imageGuess === undefined || !guessed.startsWith("node:")) return survey;
  if (process.env.LOOPYARD_BASE_IMAGE) return using(undefined);
  const problem = await pullProblem(guessed);
  if (problem === undefined) return survey;
  return using(
    undefined,
    oneLine(problem, 300),
    "The project names no version of Node, so the goal uses Loopyard's own image. `--image NAME` names another.",
  );
}
