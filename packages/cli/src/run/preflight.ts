import { providersOf } from "@loopyard/agents";
import { MissingError, type RunSpec } from "@loopyard/core";
import { credentialsOf, holdCredentials, missingKeyMessage, upstreamsFrom } from "@loopyard/gateway";
import { checkGit } from "@loopyard/git";
import { checkEngine } from "../engine.ts";
import { liveAddress } from "../home/address.ts";
import { openHome } from "../home/home.ts";
import { tell } from "../terminal/output.ts";

/** Refuses a run that this machine cannot carry out, before anything is started for it. */
export async function preflight(spec: RunSpec, env: NodeJS.ProcessEnv): Promise<void> {
  await checkGit();
  const home = await openHome();
  // A live controller may have keys that this terminal lacks, and refuses the run itself if it has none.
  const live = await liveAddress(home);
  if (!live) refuseMissingKeys(spec, env);
  holdCredentials(
    credentialsOf(spec).filter(({ tokenEnv }) => !live || env[tokenEnv]),
    env,
  );
  // `serve` has an environment and workers of its own.
  if (live && !live.whileNeeded) return;
  const unset = spec.notify.find(({ urlEnv }) => !env[urlEnv]);
  if (unset) {
    throw new MissingError(
      `The manifest's ${unset.kind} notifications need a URL. Export ${unset.urlEnv}, or take them out of \`notify\`.`,
    );
  }
  for (const warning of (await checkEngine(home, spec)).warnings) tell(`warning: ${warning}`);
}

function refuseMissingKeys({ loops }: RunSpec, env: NodeJS.ProcessEnv): void {
  const upstreams = upstreamsFrom(env);
  const missing = loops.flatMap(providersOf).find((provider) => !upstreams[provider]);
  if (missing) throw new MissingError(missingKeyMessage(missing));
}
