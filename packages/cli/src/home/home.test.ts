import { readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { longHome } from "../../test/homes.ts";
import { openHome } from "./home.ts";
import { keepSecret, tokenFile } from "./token.ts";

test("a new home and its token are private, and the token stays until another is given", async () => {
  const home = await openHome(join(await longHome(), "new"));
  const token = await keepSecret(tokenFile(home));
  expect((await stat(home)).mode & 0o777).toBe(0o700);
  expect((await stat(tokenFile(home))).mode & 0o777).toBe(0o600);
  expect(await keepSecret(tokenFile(home))).toBe(token);
  expect(await keepSecret(tokenFile(home), "given")).toBe("given");
});

test("a home of a later release is refused and left as it was", async () => {
  const home = await longHome();
  await writeFile(join(home, "format"), "2\n");
  await expect(openHome(home)).rejects.toThrow(/has format 2.*Upgrade/);
  expect(await readdir(home)).toEqual(["format"]);
});
