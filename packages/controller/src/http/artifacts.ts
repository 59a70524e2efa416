import { imageTypeOf, LoopArtifacts, NotFoundError, Sha256 } from "@loopyard/core";
import { z } from "zod";
import type { Context } from "../context.ts";
import { artifactsOf, whyMissing } from "../runs/artifacts.ts";
import { type App, LoopParams, RunParams } from "./app.ts";
import { passOf } from "./loops.ts";

/** Should a browser take an artifact for a page after all, that page has no origin, no script and no network. */
const INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

export function artifactRoutes(app: App, { runs }: Context): void {
  const listSchema = {
    summary: "What the checks left on the head of the loop's branch, or in one pass; pass 0 is the base",
    params: LoopParams,
    querystring: z.object({ pass: z.coerce.number().int().nonnegative().optional() }),
    response: { 200: LoopArtifacts },
  };
  app.get("/api/v1/runs/:id/loops/:name/artifacts", { schema: listSchema }, async ({ params, query: { pass } }) => {
    const run = runs.get(params.id);
    const loop = run.loop(params.name);
    if (pass === 0) return { commit: null, checks: await artifactsOf(run, loop.baseChecks ?? []) };
    const judged = pass === undefined ? loop.head : passOf(loop, pass);
    return { commit: judged?.commit ?? null, checks: await artifactsOf(run, judged?.checks ?? []) };
  });

  const fileSchema = {
    summary: "An artifact, as an image or else as a download",
    params: RunParams.extend({ sha256: Sha256 }),
  };
  app.get("/api/v1/runs/:id/artifacts/:sha256", { schema: fileSchema }, async ({ params }, reply) => {
    const run = runs.get(params.id);
    const content = run.facts.cleaned ? undefined : await run.artifacts.get(params.sha256);
    if (!content) throw new NotFoundError(run.facts.cleaned ? whyMissing(run) : `${run.id} has no such artifact.`);
    const image = imageTypeOf(content);
    if (!image) reply.header("content-disposition", "attachment");
    return reply
      .header("content-security-policy", INERT)
      .type(image ?? "application/octet-stream")
      .send(content);
  });
}
