import { z } from "zod";
import { Name, RunSpec } from "../spec/spec.ts";
import { LineComments } from "./comments.ts";
import { ScheduleView } from "./views.ts";
import { Words } from "./words.ts";

/** Keys, base URLs and notification URLs by variable name. The controller keeps them in memory only. */
export const Secrets = z.record(z.string(), z.string());
export type Secrets = z.infer<typeof Secrets>;

export const SubmitRequest = z.object({
  spec: RunSpec,
  /** Names the manifest, so that a second submission joins its unfinished run. */
  key: z.string().regex(/^[0-9a-f]{16,64}$/),
  /** Start a new run even if the manifest has an unfinished run. */
  fresh: z.boolean().default(false),
  /** Continue the manifest's latest run under this spec, even if that run has finished. */
  continue: z.boolean().default(false),
  /** The manifest's path on the client's machine, for the commands that the run offers. */
  file: z.string().max(4096).optional(),
  /** Stop each loop after this many more passes. */
  passes: z.number().int().positive().optional(),
  /** The session id of the client that follows the run. Without a session, the run is detached. */
  hold: z.string().optional(),
  secrets: Secrets.default({}),
});
export type SubmitRequest = z.infer<typeof SubmitRequest>;

export const SubmitReply = z.object({
  /** Null if the manifest was only put on its schedule, or takes issues and found no new issue. */
  id: z.string().nullable(),
  joined: z.boolean(),
  /** Messages for the user, such as which edits to the manifest were applied. */
  notices: z.array(z.string()),
  schedule: ScheduleView.nullable(),
});
export type SubmitReply = z.infer<typeof SubmitReply>;

export const ResumeRequest = z.object({
  /** Allow this many more passes. */
  passes: z.number().int().positive().optional(),
  /** The loop's new budget, counting what it has spent. */
  budgetUsd: z.number().positive().optional(),
  /** The run's new budget, counting what it has spent. */
  runBudgetUsd: z.number().positive().optional(),
  secrets: Secrets.default({}),
});
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const ResumeRunRequest = ResumeRequest.extend({
  loops: z.array(Name).min(1).optional().describe("Only these, as if each were resumed by name"),
});

/** Empty text clears the steer. */
export const SteerRequest = z.object({ text: Words });
export const ApproveRequest = z.object({ commit: z.string().optional(), secrets: Secrets.default({}) });
export type ApproveRequest = z.infer<typeof ApproveRequest>;
export const RejectRequest = z
  .object({
    text: Words.default(""),
    comments: LineComments,
    commit: z.string().optional(),
    secrets: Secrets.default({}),
  })
  .refine(({ text, comments }) => text !== "" || comments.length > 0, { path: ["text"], error: "needs a reason" });
export type RejectRequest = z.infer<typeof RejectRequest>;

/** How often `GET /events?ping=true` shows that the controller is alive. */
export const PING_MS = 2_000;

/** What an action did, in a sentence for the user. */
export const ActionReply = z.object({ message: z.string() });
export type ActionReply = z.infer<typeof ActionReply>;

export const CleanRequest = z.object({
  runId: Name.optional(),
  caches: z.boolean().optional(),
  /** Clean the named run even if its work has no copy. */
  force: z.boolean().optional(),
  /** Commits that the client has just seen under a ref of the user's repository. */
  copied: z.array(z.string()).optional(),
  /** Carries the token that is needed to look for a run's work on a forge. */
  secrets: Secrets.optional(),
});
export type CleanRequest = z.infer<typeof CleanRequest>;

/** What the user's repository must hold before a run is cleaned. */
export const CopiesWanted = z.object({
  id: z.string(),
  commits: z.array(z.string()),
  lfs: z.array(z.object({ sha256: z.string(), size: z.number() })),
});
export type CopiesWanted = z.infer<typeof CopiesWanted>;

export const PullGuard = z.object({
  /** Commits that the user's branches are known to have had. */
  seen: z.array(z.object({ branch: z.string(), commit: z.string() })),
  /** A branch that has been rewritten since the result was made. */
  rewritten: z.string().nullable(),
});
export type PullGuard = z.infer<typeof PullGuard>;
