// npm runs this before it packs the package, which it also does to install it from a git URL.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "./setup/bundles.mjs";
import { ensureDependencies } from "./setup/dependencies.mjs";
import { checkout, main } from "./setup/machine.mjs";

const { npm_command: command, npm_config_user_agent: agent = "" } = process.env;

// It is also run after every install in a checkout, which needs no build.
if (["pack", "publish"].includes(command) || !agent.startsWith("pnpm/")) {
  await main(async () => {
    await ensureDependencies();
    // A checkout keeps the chunks of earlier builds for a while, and they must not ship.
    rmSync(join(checkout, "dist"), { recursive: true, force: true });
    await build();
  });
}
