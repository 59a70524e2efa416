// npm runs this before it packs the package, which it also does to install it from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "./setup/bundles.mjs";
import { ensureDependencies } from "./setup/dependencies.mjs";
import { checkout, main } from "./setup/machine.mjs";

const { npm_command: command, npm_config_user_agent: agent = "", npm_config_global_prefix: prefix } = process.env;
const packs = command === "pack" || command === "publish";

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `--global` that inherits the flag, and links
 * the clone into the very place where the package is then unpacked, so the package would go when the clone does.
 */
function unlinkTemporaryClone() {
  if (!prefix || !basename(checkout).startsWith("git-clone")) return;
  const place = join(prefix, "lib/node_modules/loopyard");
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(checkout))
    return;
  rmSync(place);
  mkdirSync(place);
}

// pnpm also runs this after each install in a checkout, which needs no build.
if (packs || !agent.startsWith("pnpm/")) {
  await main(async () => {
    await ensureDependencies();
    // A checkout keeps the chunks of earlier builds for a while, and they must not ship.
    if (packs) rmSync(join(checkout, "dist"), { recursive: true, force: true });
    await build();
    unlinkTemporaryClone();
  });
}
