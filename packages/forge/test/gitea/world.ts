import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { World } from "../world.ts";
import { signIn } from "./pages.ts";
import { giteaRepo } from "./repo.ts";
import { registerRunner } from "./runner.ts";

const EVENTS = {
  "changes-requested": "REQUEST_CHANGES",
  approved: "APPROVED",
  commented: "COMMENT",
  pending: "PENDING",
};
const UNFIT_SCOPES = {
  pulls: ["read:repository", "write:issue", "read:user"],
  follow: ["write:repository", "read:issue", "read:user"],
  issues: ["write:repository", "read:user"],
};
const WORKFLOW = "name: ci\non: push\njobs:\n  test:\n    runs-on: test\n    steps:\n      - run: npm test\n";

/** Gitea's times are whole seconds, so one thing is later than another only from the next second on. */
async function nextSecond(): Promise<void> {
  const second = Math.floor(Date.now() / 1000);
  while (Math.floor(Date.now() / 1000) === second) await sleep(1000 - (Date.now() % 1000));
}

export async function giteaWorld() {
  const repo = await giteaRepo({ withReadme: true });
  const { api, spec } = repo;
  const branches = new Set(["main"]);
  const labels = new Map<string, number>();

  async function commit(branch: string, from: string, file: string, text: string): Promise<string> {
    const where = branches.has(branch) ? { branch } : { branch: from, new_branch: branch };
    branches.add(branch);
    const before = await api("writer", "GET", `/contents/${file}?ref=${where.branch}`).catch(() => undefined);
    const change = { ...where, content: btoa(text), sha: before?.sha };
    return (await api("writer", before ? "PUT" : "POST", `/contents/${file}`, change)).commit.sha;
  }

  async function label(who, number: number, name: string): Promise<void> {
    if (!labels.has(name)) labels.set(name, (await api("writer", "POST", "/labels", { name, color: "#00aabb" })).id);
    const second = () => Math.floor(Date.now() / 1000);
    const began = second();
    await api(who, "POST", `/issues/${number}/labels`, { labels: [labels.get(name)] });
    if (second() === began || (await api(who, "GET", `/issues/${number}`)).user.login !== "stranger") return;
    // Gitea dates the issue just after the label's event. If a second began in between, it looks edited since.
    const { updated_at } = await api(who, "GET", `/issues/${number}`);
    const since = await api(who, "GET", `/issues/${number}/timeline?since=${encodeURIComponent(updated_at)}`);
    if (since?.length) return;
    await api(who, "DELETE", `/issues/${number}/labels/${labels.get(name)}`);
    await label(who, number, name);
  }

  const world: World = {
    spec,
    tokens: repo.tokens,
    tokenUnfitFor: (use) => repo.tokenWith(UNFIT_SCOPES[use]),
    removeBot: () => api("writer", "DELETE", "/collaborators/bot"),
    archive: () => api("writer", "PATCH", "", { archived: true }),
    push: (branch, { from = "main", file = `${branch}.txt` } = {}) => commit(branch, from, file, `${randomUUID()}\n`),
    async merge(number, how) {
      // It answers 405 until it has tried the merge.
      const merge = () => api("writer", "POST", `/pulls/${number}/merge`, { Do: how });
      await expect.poll(merge, { timeout: 120_000, interval: 200 }).toBeUndefined();
      return (await api("writer", "GET", "/commits?sha=main&limit=1"))[0].sha;
    },
    deleteBranch: (branch) => api("writer", "DELETE", `/branches/${branch}`),
    async pullFromFork(branch) {
      const { full_name } = await api("stranger", "POST", "/forks", {});
      await repo.call("stranger", "POST", `/repos/${full_name}/contents/fork.txt`, {
        new_branch: branch,
        content: btoa("a"),
      });
      await api("stranger", "POST", "/pulls", { head: `stranger:${branch}`, base: "main", title: "From a fork" });
    },
    async review(who, number, state, body, onLines = []) {
      const comments = onLines.map(({ path, line, body }) => ({ path, body, new_position: line }));
      return (await api(who, "POST", `/pulls/${number}/reviews`, { event: EVENTS[state], body, comments })).id;
    },
    dismiss: (number, review) =>
      api("writer", "POST", `/pulls/${number}/reviews/${review}/dismissals`, { message: "" }),
    async reply(who, number, review, { path, line, body }) {
      const visit = await signIn(spec.url, who);
      await nextSecond();
      const form = { origin: "timeline", side: "proposed", line: `${line}`, path, content: body, reply: `${review}` };
      await visit(`/${spec.repo}/pulls/${number}/files/reviews/comments`, { ...form, single_review: "true" });
    },
    async runJob(result, log) {
      const { token } = await api("writer", "POST", "/actions/runners/registration-token");
      const finish = await registerRunner(spec.url, token);
      const head = await commit("ci", "main", ".gitea/workflows/ci.yml", WORKFLOW);
      await finish(result, log);
      const again = async (next) => {
        await (await signIn(spec.url, "writer"))(`/${spec.repo}/actions/runs/1/rerun`, {});
        await finish(next, log);
      };
      return { commit: head, again };
    },
    openIssue: async (who, title, body) => (await api(who, "POST", "/issues", { title, body })).number,
    async editIssue(who, number, change) {
      if (change.body) await nextSecond();
      await api(who, "PATCH", `/issues/${number}`, change);
    },
    deleteIssue: (number) => api("writer", "DELETE", `/issues/${number}`),
    label: (number, name) => label("writer", number, name),
    unlabel: (number, name) => api("writer", "DELETE", `/issues/${number}/labels/${labels.get(name)}`),
    async labelAsStranger(number, name) {
      await api("writer", "PUT", "/collaborators/stranger", { permission: "write" });
      await label("stranger", number, name);
      await api("writer", "PUT", "/collaborators/stranger", { permission: "read" });
    },
  };
  return { ...repo, ...world };
}
