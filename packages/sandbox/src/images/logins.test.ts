import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loginFor, registryOf } from "./logins.ts";

const STORE = `#!/bin/sh
read -r host
[ "$host" = b.example.com ] && echo '{"Username":"<token>","Secret":"refresh"}' && exit
echo "credentials not found in native keychain"; exit 1`;

test("a login comes from the registry's helper, the store or the file, and one that fails says why", async () => {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-docker-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, "docker-credential-store"), STORE, { mode: 0o755 });
  const config = {
    auths: { "https://index.docker.io/v1/": { auth: btoa("me:pass:word") }, "b.example.com": {} },
    credsStore: "store",
    credHelpers: { "c.example.com": "gone" },
  };
  writeFileSync(join(dir, "config.json"), `\uFEFF${JSON.stringify(config)}`);
  const lookUp = (image: string) => loginFor(registryOf(image), { DOCKER_CONFIG: dir, PATH: dir });

  expect((await lookUp("docker.io/team/app")).login).toMatchObject({ username: "me", password: "pass:word" });
  expect((await lookUp("b.example.com/app")).login).toEqual({
    serveraddress: "b.example.com",
    identitytoken: "refresh",
  });
  expect((await lookUp("c.example.com/app")).problem).toBe("docker-credential-gone is not on PATH.");
  expect(await lookUp("d.example.com/app")).toEqual({ registry: "d.example.com" });
  writeFileSync(join(dir, "config.json"), '{"auths": hunter');
  expect((await lookUp("app")).problem).toMatch(/config.json cannot be read as Docker's config\.$/);
});
