import { randomUUID } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { DockerContext } from "../src/docker/context.ts";
import { baseImage } from "../src/images/base-image.ts";
import { fill, isFilled } from "../src/images/volumes.ts";
import { ImageError, type ImageSource } from "../src/index.ts";
import { archiveOf } from "./archive.ts";
import { boxDefaults, PYTHON_IMAGE, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
const { engine } = yard;
afterAll(() => yard[Symbol.asyncDispose]());

function built(lines: string): ImageSource {
  const Dockerfile = `FROM ${baseImage()}\n${lines}`;
  return { kind: "build", key: Dockerfile, dockerfile: "Dockerfile", context: () => archiveOf({ Dockerfile }) };
}

test.each([
  [{ name: "@anthropic-ai/claude-code", version: "2.1.358", bin: "claude" }, "--version", "2.1.358"],
  [{ name: "json5", version: "2.2.3", bin: "json5" }, "--version", "2.2.3"],
])("an npm program runs in an image with no Node, and puts none on PATH: %j", async (pkg, argument, printed) => {
  const prepared = await engine.prepareImage(await engine.image(PYTHON_IMAGE, quiet));
  const agentPackage = await engine.installAgent(pkg, quiet);
  await using box = await engine.openSandbox({
    ...boxDefaults,
    prepared,
    agentPackage,
    workspace: yard.folder(),
    onConnection: quiet,
  });
  expect((await sh(box, `${pkg.bin} ${argument}`)).stdout).toContain(printed);
  expect((await sh(box, "command -v node")).stdout).toBe("");
});

test("a program that installs but does not run fails its build", async () => {
  // It takes --version for a version to sort, and exits with 1, as the stub of a CLI does.
  const installing = engine.installAgent({ name: "semver", version: "7.6.3", bin: "semver" }, quiet);
  await expect(installing).rejects.toThrow(/^semver was installed, but does not run/m);
});

test("an image's ENV reaches commands but not the shim, and its other settings are harmless", async () => {
  const source = built(`ENV NODE_OPTIONS=--require=/missing.js GREETING=a=b
    USER node
    VOLUME /data /workspace
    HEALTHCHECK CMD false
    ENTRYPOINT ["false"]`);
  const setup = { key: "k", run: "echo kept > made", env: {}, commit: "", checkOut: async () => {}, timeoutMs: 60_000 };
  const prepared = await engine.prepareImage(await engine.image(source, quiet), {
    ...boxDefaults,
    ...setup,
    onConnection: quiet,
    onOutput: quiet,
  });
  await using judge = await engine.openJudge({ ...boxDefaults, prepared });
  expect((await sh(judge, "echo $NODE_OPTIONS $GREETING; cat made")).stdout).toBe("--require=/missing.js a=b\nkept\n");
});

test.each([
  ["RUN rm /usr/bin/git", "has no git"],
  ["RUN rm /bin/sh", "has no /bin/sh"],
  ["RUN touch /lib/ld-musl-x86_64.so.1 && rm /usr/lib/*/libstdc++.so.6*", "musl"],
])("an image made with `%s` is refused: %s", async (line, reason) => {
  const error = await engine.image(built(line), quiet).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ImageError);
  expect(error.message).toContain(reason);
});

test("a build shows its progress, and its failure shows its output", async () => {
  const lines: string[] = [];
  const building = engine.image(built("RUN echo step $((1 + 1)) && false"), (line) => lines.push(line));
  await expect(building).rejects.toMatchObject({ name: "ImageError", message: expect.stringContaining("step 2") });
  expect(lines).toContain("step 2");
  await expect(engine.image({ kind: "named", name: "python 3" }, quiet)).rejects.toThrow(ImageError);
});

test("a Dockerfile that needs BuildKit is told the way round", async () => {
  const building = engine.image(built("RUN --mount=type=cache,target=/cache true"), quiet);
  await expect(building).rejects.toThrow("set `image: NAME`");
});

test("a volume counts as filled only once it is, even if two fill it at once", async () => {
  const context = new DockerContext({ installation: yard.installation } as never);
  const name = `loopyard-test-${randomUUID()}`;
  const recipe = { what: "a kit", files: { Dockerfile: `FROM ${baseImage()}\nWORKDIR /kit` }, args: {} };
  await context.docker.createVolume({ Name: name });
  try {
    expect(await isFilled(context.docker, name)).toBe(false);
    await Promise.all([fill(context, name, recipe, quiet), fill(context, name, recipe, quiet)]);
    expect(await isFilled(context.docker, name)).toBe(true);
  } finally {
    const { Volumes } = await context.docker.listVolumes({ filters: { name: [name] } });
    for (const { Name } of Volumes) await context.docker.getVolume(Name).remove();
  }
});
