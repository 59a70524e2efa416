#!/usr/bin/env node
import { parseArgs } from "node:util";
import { KINDS } from "./setup/engine-kinds.mjs";
import { main, SetupError } from "./setup/machine.mjs";
import { privateEngine, startEngine, stopEngine } from "./setup/private-engine.mjs";

const USAGE = `usage: engine.mjs start NAME [--kind KIND] [--rootless] [--netns]
                                         start a private engine, and print its DOCKER_HOST
       engine.mjs stop NAME [--remove]   stop it; --remove deletes its images and containers too
KIND is docker, which is the machine's own release and the default, docker-28 or podman. The last two can be rootless.
With --netns it has bridges, inside the network namespace /run/netns/loopyard-NAME.
The engine that scripts/loopyard and scripts/test share is named "default".`;

const flag = { type: "boolean", default: false };
const options = { kind: { type: "string", default: "docker" }, rootless: flag, netns: flag, remove: flag };

function parse() {
  try {
    const { positionals, values } = parseArgs({ options, allowPositionals: true });
    const [action, name] = positionals;
    const isKind = Object.hasOwn(KINDS, values.kind) && !(values.rootless && values.kind === "docker");
    if (["start", "stop"].includes(action) && positionals.length === 2 && isKind) return { action, name, ...values };
  } catch {
    // The usage says more than the parser does.
  }
  throw Object.assign(new SetupError(`\n${USAGE}`), { exitCode: 2 });
}

await main(async () => {
  const { action, name, kind, rootless, netns, remove } = parse();
  const engine = privateEngine(name, { kind, rootless });
  if (action === "stop") return stopEngine(engine, { remove });
  await startEngine(engine, { netns });
  console.log(engine.host);
});
