// What every adapter must do. Each forge runs these tests in a world of its own.
import { describe } from "vitest";
import type { World } from "../world.ts";
import { ciTests } from "./ci.ts";
import { faultTests } from "./faults.ts";
import { signIn } from "./helpers.ts";
import { issueTests } from "./issues.ts";
import { permissionTests } from "./permissions.ts";
import { pullRequestTests } from "./pull-requests.ts";
import { reviewTests } from "./reviews.ts";

export function conformance(newWorld: () => Promise<World>): void {
  const start = async () => signIn(await newWorld());
  describe("pull requests", () => pullRequestTests(start));
  describe("reviews", () => reviewTests(start));
  describe("CI", () => ciTests(start));
  describe("issues", () => issueTests(start));
  describe("permissions", () => permissionTests(start));
  describe("faults", () => faultTests(start));
}
