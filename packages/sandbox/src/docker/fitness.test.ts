import { expect, test } from "vitest";
import { describeEngine, runtimeProblem, vetEngine } from "./fitness.ts";

const ordinary = {
  ServerVersion: "29.0.0",
  NCPU: 2,
  SecurityOptions: ["name=apparmor", "name=seccomp,profile=builtin", "name=cgroupns"],
  Runtimes: { runsc: {}, runc: {} },
  MemoryLimit: true,
  PidsLimit: true,
};
const owner = { uid: 1000, gid: 100 };
const withOption = (option: string) => ({ ...ordinary, SecurityOptions: [...ordinary.SecurityOptions, option] });

test("an ordinary engine passes, with or without security options", () => {
  for (const info of [ordinary, { ...ordinary, SecurityOptions: null }]) {
    expect(vetEngine(info, { owner })).toMatchObject({
      user: owner,
      securityOptions: ["no-new-privileges"],
      warnings: [],
    });
  }
});

test("a rootless engine's containers run as whoever is the worktrees' owner inside them", () => {
  const rootless = withOption("name=rootless");
  expect(vetEngine(rootless, { owner }).user).toEqual({ uid: 0, gid: 0 });
  expect(vetEngine(rootless, { owner, root: "namespace" }).user).toEqual(owner);
  expect(() => vetEngine(rootless, { owner, root: "machine" })).toThrow("without sudo");
  expect(() => vetEngine(withOption("name=userns"), { owner })).toThrow("userns-remap");
});

test("under SELinux a container gets no label that would keep it from its worktree", () => {
  const { securityOptions } = vetEngine(withOption("name=selinux"), { owner });
  expect(securityOptions).toEqual(["no-new-privileges", "label=disable"]);
});

test("each limit that the engine would drop is named", () => {
  expect(vetEngine({ ...ordinary, MemoryLimit: false, PidsLimit: false }, { owner }).warnings).toEqual([
    expect.stringContaining("cannot limit memory"),
    expect.stringContaining("cannot limit processes"),
  ]);
});

test("an unknown runtime is refused with those that the engine has", () => {
  const engine = vetEngine(ordinary, { owner });
  expect([undefined, "runsc"].map((runtime) => runtimeProblem(engine, runtime))).toEqual([undefined, undefined]);
  expect(runtimeProblem(engine, "kata")).toContain('Docker 29.0.0 has no runtime "kata". It has: runc, runsc.');
});

test("Podman is named as Podman, and is not believed about runtimes and limits that it would ignore", () => {
  const podman = { ServerVersion: "5.8.2", BuildahVersion: "1.43.1", DefaultRuntime: "runc" };
  const engine = vetEngine({ ...withOption("name=rootless"), ...podman, CgroupVersion: "1" }, { owner });
  expect(describeEngine(engine)).toBe("Podman 5.8.2, rootless");
  expect(runtimeProblem(engine, "runsc")).toContain("It has: runc.");
  expect(engine.limits).toEqual({ memory: false, processes: false, cpus: false });
});
