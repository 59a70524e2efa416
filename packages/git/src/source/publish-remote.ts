import type { Repo } from "../repo/repo.ts";
import { listRemote } from "../repo/transport.ts";
import { branchRef, shellLine } from "../run/arguments.ts";
import { failedWith, withoutCredentials } from "../run/errors.ts";
import { pushLfs } from "./lfs/hand-out.ts";
import type { Offer, Publication } from "./publication.ts";

const SEEN = "refs/publishing/seen";

export async function publishRemotely(repo: Repo, url: string, offer: Offer): Promise<Publication> {
  const { commit, branch, fallbackBranch } = offer;
  const shown = withoutCredentials(url);
  const push = (to: string): Promise<void> => repo.push({ url }, [`${commit}:${branchRef(to)}`]);
  const park = async (kind: "diverged" | "waiting", why: string, command: string[]): Promise<Publication> => {
    await push(fallbackBranch);
    return { kind, why, command: shellLine(command) };
  };

  for (let tip = await fetchTip(repo, url, branch); ; ) {
    if (tip && (await repo.isAncestor(commit, tip))) return { kind: "published" };
    await pushLfs(repo, url, commit, tip);
    if (tip && !(await repo.isAncestor(tip, commit))) {
      return park("diverged", `${branch} has new commits.`, ["git", "pull", "--no-rebase", shown, fallbackBranch]);
    }
    try {
      await push(branch);
      return { kind: "published" };
    } catch (error) {
      if (!failedWith(error, "rejected")) throw error;
      // Forges word their refusals differently. A branch that refuses a fast-forward and has not moved is protected.
      const before = tip;
      tip = await fetchTip(repo, url, branch);
      if (tip !== before) continue;
      const said = /^remote: *(\S.*?) *$/m.exec(error.reason)?.[1];
      const request = ["--base", branch, "--head", fallbackBranch, "--title", `Merge ${fallbackBranch}`, "--body", ""];
      const why = `${branch} is protected: the remote refused the push${said ? ` (${said})` : ""}.`;
      return park("waiting", why, ["gh", "pr", "create", "--repo", shown, ...request]);
    }
  }
}

/** Only the commits, to see how the branch stands. Nothing is checked out from this ref. */
async function fetchTip(repo: Repo, url: string, branch: string): Promise<string | undefined> {
  const theirs = branchRef(branch);
  const tip = (await listRemote(url, theirs)).refs.get(theirs);
  if (!tip || tip === (await repo.resolve(SEEN))) return tip;
  await repo.fetch({ url }, [`+${theirs}:${SEEN}`]);
  return repo.resolve(SEEN);
}
