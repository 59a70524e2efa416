import { join } from "node:path";
import { type Environment, MissingError, messageOf, oneLine } from "@loopyard/core";
import { Checkouts, EMPTY_TREE, Repo, Worktree } from "@loopyard/git";
import { type Engine, type Progress, sandboxUser } from "@loopyard/sandbox";

const EXEC_MS = 60_000;
const GIT_IDENTITY = "-c user.name=doctor -c user.email=doctor@example.com";
const WORK = `set -e
echo written > doctor.txt
git add doctor.txt
git ${GIT_IDENTITY} commit -q -m doctor`;

const sharingAdvice = (home: string): string =>
  `The engine must see this machine's files and be allowed to write them: share ${home} in its settings, or set LOOPYARD_HOME to a folder that it shares.`;

/** Starts a sandbox as a pass would, on a worktree in `dir`, and takes what it wrote there into git. */
export async function checkSandbox(
  engine: Engine,
  { home, dir, runtime, progress }: { home: string; dir: string; runtime: Environment["runtime"]; progress: Progress },
): Promise<string> {
  const prepared = await engine.prepareImage(await engine.image({ kind: "default" }, progress));
  const repo = await Repo.open(join(dir, "clone.git"));
  const owner = process.getuid?.() === 0 ? sandboxUser : undefined;
  const worktree = await Worktree.open(new Checkouts(repo), join(dir, "worktree"), { owner });
  await worktree.checkout(await repo.commit({ tree: EMPTY_TREE, parents: [], message: "Start" }), {
    branch: "doctor",
    keep: [],
  });
  const box = await engine
    .openSandbox({
      prepared,
      workspace: worktree.files,
      mounts: worktree.gitMounts(),
      resources: { memoryBytes: 256 * 2 ** 20, runtime },
      owner: { runId: "doctor" },
      onConnection: (socket) => socket.destroy(),
    })
    .catch((error: unknown) => {
      const fix = /mount|bind|shared/i.test(messageOf(error))
        ? sharingAdvice(home)
        : "The engine's own log may say why. Restart the engine, and try again.";
      throw new MissingError(`A sandbox does not start: ${oneLine(messageOf(error), 500)}\n${fix}`);
    });
  const output: Buffer[] = [];
  const exit = await box
    .exec({ argv: ["sh", "-c", WORK], timeoutMs: EXEC_MS, onOutput: (chunk) => void output.push(chunk) })
    .finally(() => box.stop());
  if (exit.kind !== "exit" || exit.code !== 0) {
    throw new MissingError(
      `A sandbox cannot write to its worktree: ${oneLine(Buffer.concat(output).toString(), 500) || exit.kind}\n${sharingAdvice(home)}`,
    );
  }
  const { tree } = await worktree.snapshot({ exclude: [] });
  if (tree === EMPTY_TREE)
    throw new MissingError(`What a sandbox wrote did not reach this machine.\n${sharingAdvice(home)}`);
  return `started${runtime ? ` under ${runtime}` : ""}, and wrote and committed a file in a worktree`;
}
