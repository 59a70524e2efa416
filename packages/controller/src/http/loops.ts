import {
  ActionReply,
  ApproveRequest,
  CheckFailures,
  gateViews,
  LoopChanges,
  LoopDetail,
  type LoopFacts,
  loopView,
  NotFoundError,
  PassDetail,
  type PassRecord,
  passView,
  plural,
  RejectRequest,
  ResumeRequest,
  SteerRequest,
} from "@loopyard/core";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import type { Context } from "../context.ts";
import { changesOf } from "../runs/changes.ts";
import { approve, kill, pause, pick, reject, steer, takeBack } from "../runs/control.ts";
import { draft } from "../runs/draft.ts";
import { resume } from "../runs/resume.ts";
import type { LogSlice } from "../runs/run-files.ts";
import { logOf } from "../work/claim.ts";
import { type App, LoopParams } from "./app.ts";

const MB = 1024 * 1024;
export const LOOP = "/api/v1/runs/:id/loops/:name";
export const TEXT = "text/plain; charset=utf-8";
export const Count = z.coerce.number().int().nonnegative();
const PassParams = LoopParams.extend({ number: Count });

export function loopRoutes(app: App, context: Context): void {
  const { runs } = context;

  app.get(
    LOOP,
    { schema: { summary: "Show a loop, with its notes", params: LoopParams, response: { 200: LoopDetail } } },
    async ({ params }) => {
      const run = runs.get(params.id);
      const loop = run.loop(params.name);
      const notes = await run.files.read(loop.name, "notes.md");
      const view = loopView(run.facts, loop, run.decide().steps.get(loop.name) ?? { kind: "busy" }, run.live());
      const parts = loop.waitsFor.map((name) => ({ name, head: run.loop(name).head?.commit ?? null }));
      return {
        ...view,
        notes,
        gates: gateViews(run.facts, loop),
        planFile: loop.spec.plan?.file,
        parts: loop.role.kind === "parent" ? parts : undefined,
      };
    },
  );

  const failuresSchema = {
    summary: "Why tests fail on the head of the loop's branch",
    params: LoopParams,
    response: { 200: z.array(CheckFailures) },
  };
  app.get(`${LOOP}/failures`, { schema: failuresSchema }, ({ params }) => {
    const run = runs.get(params.id);
    const { head } = run.loop(params.name);
    return head ? run.files.verdictFailures(head.verdict) : [];
  });

  const changesSchema = {
    summary: "The loop's diffstat, the tests of the base that it changed, and its new dependencies",
    params: LoopParams,
    response: { 200: LoopChanges },
  };
  app.get(`${LOOP}/changes`, { schema: changesSchema }, ({ params }) => changesOf(runs.get(params.id), params.name));

  app.get(
    `${LOOP}/passes/:number`,
    { schema: { summary: "Show a pass, with its prompt", params: PassParams, response: { 200: PassDetail } } },
    async ({ params }) => {
      const run = runs.get(params.id);
      const { name, number } = params;
      const pass = passOf(run.loop(name), number);
      const prompt = await run.files.read(name, `passes/${number}/prompt.txt`);
      return {
        pass: pass ? passView(run.facts, run.loop(name), pass) : null,
        prompt,
        outputs: await run.files.outputs(name, number),
        failures: await run.files.failures({ loop: name, pass: number }),
      };
    },
  );

  const querystring = z.object({ offset: z.coerce.number().int().default(0), limit: Count.max(8 * MB).default(MB) });
  const logSchema = { summary: "A slice of a pass's log; pass 0 is the preparation", params: PassParams, querystring };
  app.get(
    `${LOOP}/passes/:number/log`,
    { schema: logSchema },
    async ({ params: { id, name, number }, query }, reply) => {
      const run = runs.get(id);
      const loop = run.loop(name);
      const writing = loop.attempt !== undefined && logOf(loop.attempt.work) === number;
      // An attempt that recorded no pass leaves a log under the next pass's number.
      if (number !== loop.passes.length + 1) passOf(loop, number);
      return sendLog(reply, await run.files.readLog({ loop: name, pass: number }, query.offset, query.limit), writing);
    },
  );

  const gateSchema = { summary: "A slice of the log of a gate that the loop was in", params: PassParams, querystring };
  app.get(
    `${LOOP}/gates/:number/log`,
    { schema: gateSchema },
    async ({ params: { id, name, number }, query }, reply) => {
      const run = runs.get(id);
      const gate = gateViews(run.facts, run.loop(name)).find((each) => each.number === number);
      if (!gate) throw new NotFoundError(`${name} was not in gate ${number}.`);
      return sendLog(reply, await run.files.readLog({ gate: number }, query.offset, query.limit), gate.running);
    },
  );

  const action = { params: LoopParams, response: { 200: ActionReply } };
  const said = async (message: Promise<string>): Promise<ActionReply> => ({ message: await message });
  app.post(
    `${LOOP}/pause`,
    { schema: { ...action, summary: "Pause the loop once its running pass ends" } },
    ({ params }) => said(pause(runs.get(params.id), params.name)),
  );
  app.post(`${LOOP}/kill`, { schema: { ...action, summary: "Stop the loop now, keeping its work" } }, ({ params }) =>
    said(kill(runs.get(params.id), params.name)),
  );
  app.post(
    `${LOOP}/resume`,
    { schema: { ...action, summary: "Resume the loop, or raise its caps", body: ResumeRequest } },
    ({ params, body }) => said(resume(context, runs.get(params.id), [params.name], body)),
  );
  app.post(
    `${LOOP}/steer`,
    { schema: { ...action, summary: "Set what every next pass is told", body: SteerRequest } },
    ({ params, body }) => said(steer(runs.get(params.id), params.name, body.text)),
  );
  app.post(
    `${LOOP}/approve`,
    { schema: { ...action, summary: "Approve the commit that waits for approval", body: ApproveRequest } },
    ({ params, body }) => said(approve(context, runs.get(params.id), params.name, body)),
  );
  app.post(
    `${LOOP}/pick`,
    { schema: { ...action, summary: "Choose this entry as the winner of its race", body: ApproveRequest } },
    ({ params, body }) => said(pick(context, runs.get(params.id), params.name, body)),
  );
  app.post(
    `${LOOP}/draft`,
    {
      schema: {
        ...action,
        summary: "Open a stopped loop's work as a draft pull request",
        body: ApproveRequest.pick({ secrets: true }),
      },
    },
    ({ params, body }) => said(draft(context, runs.get(params.id), params.name, body.secrets)),
  );
  app.post(
    `${LOOP}/reject`,
    { schema: { ...action, summary: "Reject the commit that waits for approval or a pick", body: RejectRequest } },
    ({ params, body }) => said(reject(context, runs.get(params.id), params.name, body)),
  );
  app.post(
    `${LOOP}/unreject`,
    { schema: { ...action, summary: "Take back the rejection of the loop's latest commit", body: ApproveRequest } },
    ({ params, body }) => said(takeBack(context, runs.get(params.id), params.name, body)),
  );
}

function sendLog(reply: FastifyReply, { bytes, offset, size }: LogSlice, writing: boolean): FastifyReply {
  return reply
    .type(TEXT)
    .headers({ "x-log-offset": offset, "x-log-size": size, "x-log-complete": String(!writing) })
    .send(bytes);
}

/** The record of a pass. Undefined for pass 0, which is the preparation, and for a pass that is still running. */
export function passOf(loop: LoopFacts, number: number): PassRecord | undefined {
  const pass = loop.passes[number - 1];
  if (pass || number === 0 || (loop.attempt && logOf(loop.attempt.work) === number)) return pass;
  throw new NotFoundError(
    `${loop.name} has no pass ${number}. It has had ${plural(loop.passes.length, "pass", "passes")}.`,
  );
}
