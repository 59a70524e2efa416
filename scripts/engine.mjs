#!/usr/bin/env node
import { main, SetupError } from "./setup/machine.mjs";
import { privateEngine, startEngine, stopEngine } from "./setup/private-engine.mjs";

const USAGE = `usage: engine.mjs start NAME [--netns]   start a private Docker engine, and print its DOCKER_HOST
       engine.mjs stop NAME [--remove]   stop it; --remove deletes its images and containers too
With --netns it has bridges, inside the network namespace /run/netns/loopyard-NAME.
The engine that scripts/loopyard and scripts/test share is named "default".`;

await main(async () => {
  const [action, name, ...flags] = process.argv.slice(2);
  if (!["start", "stop"].includes(action) || !name || flags.some((flag) => !["--netns", "--remove"].includes(flag))) {
    throw Object.assign(new SetupError(`\n${USAGE}`), { exitCode: 2 });
  }
  const engine = privateEngine(name);
  if (action === "stop") return stopEngine(engine, { remove: flags.includes("--remove") });
  await startEngine(engine, { netns: flags.includes("--netns") });
  console.log(engine.host);
});
