import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { conformance } from "../../test/conformance/index.ts";
import { giteaRepo } from "../../test/gitea/repo.ts";
import { giteaWorld } from "../../test/gitea/world.ts";
import { openForge } from "../index.ts";

conformance(giteaWorld);

describe("Gitea alone", () => {
  test("a job's log is shown to the owner and in a public repository, and else there is none", async () => {
    const { spec, token, api, runJob } = await giteaWorld();
    const forge = openForge(spec, { token });
    const [job] = await forge.failedJobs((await runJob("failure", ["1 test failed"])).commit);
    expect(await forge.jobLog(job)).toBeUndefined();
    await api("writer", "PATCH", "", { private: false });
    expect(await forge.jobLog(job)).toBe("1 test failed");
  });

  test("in an organisation, a team that may only read is not taken for writers", async () => {
    const { spec, tokenWith, call } = await giteaRepo();
    const token = await tokenWith(["write:repository", "write:issue", "read:user", "read:organization"]);
    const org = `org-${randomBytes(4).toString("hex")}`;
    const as = (method, path, body?) => call("writer", method, path, body);
    await as("POST", "/orgs", { username: org });
    await as("POST", `/orgs/${org}/repos`, { name: "app", private: true, auto_init: true });
    const team = async (name, member, code, rest = code) => {
      const units_map = { "repo.code": code, "repo.issues": rest, "repo.pulls": rest };
      const { id } = await as("POST", `/orgs/${org}/teams`, {
        name,
        permission: "read",
        units_map,
        includes_all_repositories: true,
      });
      await as("PUT", `/teams/${id}/members/${member}`);
      return id;
    };
    const forge = openForge({ ...spec, repo: `${org}/app` }, { token });
    const writers = () => Promise.all(["writer", "bot", "stranger"].map((login) => forge.mayWrite(login)));

    const developers = await team("developers", "bot", "write");
    expect(await forge.missingPermissions(["follow", "issues"])).toEqual([]);
    expect(await writers()).toEqual([true, true, false]);

    await team("triage", "stranger", "read", "write");
    expect(await forge.missingPermissions(["pulls"])).toEqual([]);
    expect(await forge.missingPermissions(["issues"])).toEqual([expect.stringContaining("an administrator")]);
    await expect(forge.mayWrite("stranger")).rejects.toMatchObject({ kind: "forbidden" });
    await as("PUT", `/repos/${org}/app/collaborators/bot`, { permission: "admin" });
    expect(await forge.missingPermissions(["issues"])).toEqual([]);
    expect(await writers()).toEqual([true, true, false]);
    await as("PUT", `/teams/${developers}/members/stranger`);
    expect(await writers()).toEqual([true, true, true]);
  });
});
