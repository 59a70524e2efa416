import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { join } from "node:path";
import { formatDuration, MissingError, messageOf, type RunSpec, within } from "@loopyard/core";
import { removeTree } from "@loopyard/git";
import { Engine, ImageError, type Progress } from "@loopyard/sandbox";
import { assetsDir } from "../assets.ts";
import { silent } from "../engine.ts";
import { takeFolder } from "../home/take-folder.ts";
import { tell } from "../terminal/output.ts";
import type { Check } from "./check.ts";
import { environmentsOf } from "./project.ts";
import { checkSandbox } from "./sandbox.ts";

/** A first sandbox pulls its image. */
const PULL_MS = 15 * 60_000;
const CLEAR_MS = 30_000;

/** The checks that need the engine, and the way to remove what they leave. */
export async function containerChecks(home: string, spec?: RunSpec): Promise<{ checks: Check[] } & AsyncDisposable> {
  const dir = await takeFolder(home, "doctor");
  const scratch = join(dir, "scratch");
  const installation = `doctor-${createHash("sha256").update(`${hostname()}\0${dir}`).digest("hex").slice(0, 12)}`;
  const engine = new Engine({ installation, stateDir: join(dir, "engine"), assetsDir, log: silent });
  const clear = async (): Promise<void> => {
    await engine.idle();
    await engine.reap();
    await removeTree(scratch);
  };
  const progress: Progress = (line) => {
    if (/^(Pulling \S+$|Building the )/.test(line)) tell(`${line}…`);
  };
  const check = (name: string, work: () => Promise<string>): Check => ({
    name,
    run: () => within(PULL_MS, work(), () => new MissingError(tooSlow)),
  });

  const environments = environmentsOf(spec);
  const runtimes = new Set(spec ? environments.map(({ runtime }) => runtime) : [undefined]);
  const sandboxes = [...runtimes].map((runtime) =>
    check("sandbox", async () => {
      // The last doctor here may have been killed.
      await clear();
      return checkSandbox(engine, { home, dir: scratch, runtime, progress }).catch(adviseOnBaseImage);
    }),
  );
  const named = new Set(environments.flatMap(({ image }) => (image.kind === "named" ? image.name : [])));
  const images = [...named].map((name) =>
    check("image", () => engine.image({ kind: "named", name }, progress).then(() => `${name} can be a sandbox`)),
  );
  const services = new Map(
    environments.flatMap(({ services = {} }) => Object.entries(services).map(([name, { image }]) => [image, name])),
  );
  const serviceImages = [...services].map(([image, name]) =>
    check("image", () => engine.serviceImage({ name, image }, progress).then(() => `${image} is on the engine`)),
  );
  return {
    checks: [...sandboxes, ...images, ...serviceImages],
    [Symbol.asyncDispose]: () =>
      within(CLEAR_MS, clear(), () => new Error("the engine does not answer")).catch((error: unknown) =>
        tell(`warning: the sandbox is left for the next \`loopyard doctor\` to remove: ${messageOf(error)}`),
      ),
  };
}

const tooSlow = `The engine has not finished in ${formatDuration(PULL_MS)}. Pull the image yourself with \`docker pull\`, or restart the engine.`;

function adviseOnBaseImage(error: unknown): never {
  if (!(error instanceof ImageError)) throw error;
  throw new MissingError(`${error.message}\nTo use another image with Node and git, set LOOPYARD_BASE_IMAGE.`);
}
