import { MissingError, messageOf, oneLine } from "@loopyard/core";
import { type Finding, PROBE_MS } from "@loopyard/gateway";
import { failedWith, reachRemote, withoutCredentials } from "@loopyard/git";

export async function checkRemote(folder: string, url: string): Promise<Finding> {
  const shown = oneLine(withoutCredentials(url));
  await reachRemote(folder, url, PROBE_MS).catch((error: unknown) => {
    throw new MissingError(`git cannot read ${shown}: ${oneLine(messageOf(error), 500)}\n${fixFor(error)}`);
  });
  return `git can read ${shown}`;
}

function fixFor(error: unknown): string {
  if (failedWith(error, "credentials")) return "Loopyard never prompts: set up a credential helper or an ssh key.";
  if (/certificate/i.test(messageOf(error))) {
    return "If the certificate is from your company's CA, name that CA's file in NODE_EXTRA_CA_CERTS.";
  }
  return "Check the URL (`repo` in the manifest, or `git remote set-url origin URL`), and HTTPS_PROXY if this network needs a proxy.";
}
