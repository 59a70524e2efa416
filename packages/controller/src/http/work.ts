// The routes that workers use. They are between two copies of the same version, and so not part of the API.
import { Claim, Delivery, Heartbeat, Name, PACK_TYPE, Salvage } from "@loopyard/core";
import { z } from "zod";
import type { Context } from "../context.ts";
import { claim, logOf, placeOf } from "../work/claim.ts";
import { deliver, salvage } from "../work/deliver.ts";
import { heartbeat } from "../work/heartbeat.ts";
import { type App, RunParams } from "./app.ts";

const MB = 1024 * 1024;
const WORK = "/api/v1/work";
const ATTEMPT = `${WORK}/runs/:id/attempts/:token`;
const params = RunParams.extend({ token: z.uuid() });

export function workRoutes(app: App, context: Context): void {
  const { runs, installation } = context;
  const hide = true;
  app.addContentTypeParser(
    "application/octet-stream",
    { parseAs: "buffer", bodyLimit: 4 * MB },
    (_request, body, done) => done(null, body),
  );
  app.addContentTypeParser(PACK_TYPE, (_request, _body, done) => done(null));

  app.get(`${WORK}/installation`, { schema: { hide } }, () => ({ installation }));
  app.post(
    `${WORK}/workers/:worker`,
    { schema: { hide, params: z.object({ worker: Name }), body: Heartbeat } },
    (request) => heartbeat(context, request.params.worker, request.body),
  );
  app.post(`${WORK}/claims`, { schema: { hide, body: Claim } }, ({ body }) =>
    claim(context, body).catch((error: unknown) => {
      runs.find(body.job.runId)?.noteFailure(error);
      throw error;
    }),
  );
  app.get(
    `${WORK}/runs/:id/spec`,
    { schema: { hide, params: RunParams } },
    (request) => runs.get(request.params.id).facts.spec,
  );
  app.post(`${WORK}/runs/:id/objects`, { schema: { hide, params: RunParams } }, async (request) => {
    await (await runs.get(request.params.id).repo()).unpack(request.raw);
    return {};
  });

  app.put(
    `${ATTEMPT}/log`,
    { schema: { hide, params, querystring: z.object({ offset: z.coerce.number().int().nonnegative() }) } },
    async (request) => {
      const run = runs.get(request.params.id);
      const held = run.attemptWith(request.params.token);
      if (held)
        await run.files.writeLog(
          placeOf(run, held.loop, held.attempt.work),
          held.attempt.logStart + request.query.offset,
          request.body as Buffer,
        );
      return {};
    },
  );
  app.put(`${ATTEMPT}/prompt`, { schema: { hide, params } }, async (request) => {
    const run = runs.get(request.params.id);
    const held = run.attemptWith(request.params.token);
    if (held?.loop)
      await run.files.write(held.loop, `passes/${logOf(held.attempt.work)}/prompt.txt`, String(request.body));
    return {};
  });
  app.post(`${ATTEMPT}/report`, { bodyLimit: 256 * MB, schema: { hide, params, body: Delivery } }, async (request) => ({
    counted: await deliver(context, runs.get(request.params.id), request.params.token, request.body),
  }));
  app.post(`${ATTEMPT}/salvage`, { schema: { hide, params, body: Salvage } }, async (request) => {
    await salvage(context, runs.get(request.params.id), request.params.token, request.body);
    return {};
  });
}
