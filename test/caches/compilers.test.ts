import { expect, test } from "vitest";
import { byPass, outcomes } from "../support/index.ts";
import { startProject } from "./project.ts";
import { cargo } from "./projects/cargo.ts";
import { go } from "./projects/go.ts";
import { SETUP, startRegistry } from "./registry.ts";

// These two keep their downloads in the workspace, as the manifests that `init` once wrote still do.

test("Go compiles a dependency once, yet sees a break in the code or in a script that a test runs", async () => {
  const registry = await startRegistry();
  const project = await go(registry);
  const env = { ...project.env, GOMODCACHE: "/workspace/.go-modules", GOFLAGS: "-modcacherw" };
  const check = "go build -v ./... && go test ./...";
  const agent = byPass(`sed -i 's/"!"/"?"/' app.go`, "echo 'exit 1' > script.sh", `${project.bump} && touch done.txt`);
  await using yard = await startProject(registry, { ...project, env, check }, agent);
  const files = yard.repo.files();

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ work: "landed: regressed regressed accepted" });
  const [base, ...passes] = [0, 1, 2, 3].map((pass) => yard.log("work", pass));
  // `go build -v` names each package that it compiles.
  expect(base).toMatch(/^example\.com\/greeting$/m);
  for (const log of passes) expect(log).not.toMatch(/^example\.com\/greeting$/m);
  expect(passes[0]).toMatch(/^example\.com\/app$.*wrong greeting/ms);
  expect(passes[1]).toContain("the script failed");
  expect(registry.takeLog()).toEqual([...project.packages, SETUP, SETUP, SETUP]);
  expect(yard.repo.files()).toEqual([...files, "done.txt"].sort());
});

test("Cargo compiles a dependency once, yet sees a break in the code or in a build script", async () => {
  const registry = await startRegistry();
  const project = await cargo(registry);
  project.files["build.rs"] =
    'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "").unwrap() }';
  project.files["src/lib.rs"] += 'include!(concat!(env!("OUT_DIR"), "/made.rs"));\n';
  const env = { CARGO_HOME: "/workspace/.cargo-home" };
  const check = `${project.check} --verbose`;
  const agent = byPass(
    "sed -i 's/{}!/{}?/' src/lib.rs",
    "echo 'fn main() {}' > build.rs",
    `${project.bump} && touch done.txt`,
  );
  await using yard = await startProject(registry, { ...project, env, check }, agent);
  const files = yard.repo.files();

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ work: "landed: regressed regressed accepted" });
  const [base, ...passes] = [0, 1, 2, 3].map((pass) => yard.log("work", pass));
  expect(base).toContain("Compiling greeting");
  for (const log of passes) {
    expect(log).toContain("Fresh greeting");
    expect(log).not.toContain("Compiling greeting");
  }
  expect(passes[0]).toContain("wrong greeting");
  expect(passes[1]).toMatch(/couldn't read .*made\.rs/);
  expect(registry.takeLog()).toEqual([...project.packages, SETUP, SETUP, SETUP]);
  expect(yard.repo.files()).toEqual([...files, "done.txt"].sort());
});
