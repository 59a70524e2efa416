// The same loops under sandcastle. It runs in the repository. usage: sandcastle.mjs PACKAGE IMAGE PASSES NAME...
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [installed, imageName, passes, ...names] = process.argv.slice(2);
const { createSandbox } = await import(pathToFileURL(join(installed, "dist/index.js")));
const { docker } = await import(pathToFileURL(join(installed, "dist/sandboxes/docker.js")));

const git = (...args) => execFileSync("git", args);
const open = (branch) => createSandbox({ branch, sandbox: docker({ imageName, network: "none" }) });
const isGreen = async (sandbox, name) => (await sandbox.exec(`sh test/check.sh ${name} ${passes}`)).exitCode === 0;

function agentOf(name) {
  const command = `sh agent.sh ${name} 1 && git add -A && git commit -qm "A pass"`;
  return { name, env: {}, captureSessions: false, buildPrintCommand: () => ({ command }), parseStreamLine: () => [] };
}

// One container for all of a loop's passes and checks is the quickest way that sandcastle offers.
async function loop(name) {
  const sandbox = await open(name);
  try {
    for (let pass = 1; pass <= Number(passes); pass++) {
      await sandbox.run({ agent: agentOf(name), prompt: "Add a line.", maxIterations: 1, name });
      if (await isGreen(sandbox, name)) return;
    }
    throw new Error(`${name} did not turn green.`);
  } finally {
    await sandbox.close();
  }
}

await Promise.all(names.map(loop));

git("checkout", "-qb", "candidate");
git("merge", "-q", "--no-edit", ...names);
git("checkout", "-q", "main");
const gate = await open("candidate");
const script = names.map((name) => `sh test/check.sh ${name} ${passes}`).join(" && ");
const { exitCode } = await gate.exec(script).finally(() => gate.close());
if (exitCode !== 0) throw new Error("The merged tree is red.");
git("merge", "-q", "--ff-only", "candidate");
