import { createHash, randomUUID } from "node:crypto";
import { createServer, request as httpRequest } from "node:http";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { startRegistry } from "../images/registry.ts";
import { startForge } from "../merging/forge.ts";
import { archive } from "../support/archive.ts";
import { docker, fileLoop, loopOf, outcomes, startYard, TestRepo, writeFiles } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { Company } from "./company.ts";

const BASE = process.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm";
const [PIP_TOKEN, GIT_TOKEN] = ["pip-token-0123", "git-token-0123"];

async function startNpm(company: Company) {
  const { host, token } = await company.startNpmRegistry();
  const manifest = { name: "@company/greeting", version: "1.0.0" };
  const tarball = archive(
    "tgz",
    { "package.json": JSON.stringify(manifest), "index.js": 'exports.text = "hello";' },
    "package/",
  );
  const url = `https://${host}/@company%2fgreeting`;
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const dist = { shasum: createHash("sha1").update(tarball).digest("hex"), tarball: `${url}/-/greeting-1.0.0.tgz` };
  const body = JSON.stringify({
    name: manifest.name,
    "dist-tags": { latest: "1.0.0" },
    versions: { "1.0.0": { ...manifest, dist } },
    _attachments: { "greeting-1.0.0.tgz": { data: tarball.toString("base64"), length: tarball.length } },
  });
  await company.request(url, { method: "PUT", headers, body });
  const versions = async () => Object.keys(JSON.parse((await company.request(url, { headers })).body).versions);
  return { host, token, versions };
}

/** A Python index that wants its token in a header of its own. */
async function startIndex(company: Company) {
  const index = await startRegistry();
  const guarded = createServer(({ url, headers }, response) => {
    if (headers["private-token"] !== PIP_TOKEN) response.writeHead(401).end();
    else
      httpRequest(`http://${index.host}${url}`, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ).end();
  });
  return `127.0.0.1:${await company.secure(`http://${await listen(guarded)}`)}`;
}

/** Pushes an image of one file under each name. */
async function pushImages(company: Company, host: string, names: string[]) {
  const authorization = `Basic ${btoa("me:image-password")}`;
  const digestOf = (bytes: Buffer) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  for (const name of names) {
    const put = async (kind: string, body: Buffer) => {
      const { headers } = await company.request(`https://${host}/v2/${name}/blobs/uploads/`, {
        method: "POST",
        headers: { authorization },
      });
      await company.request(`${headers.location}&digest=${digestOf(body)}`, {
        method: "PUT",
        headers: { authorization },
        body,
      });
      return { mediaType: `application/vnd.docker.${kind}`, size: body.length, digest: digestOf(body) };
    };
    const layer = archive("tgz", { "private.txt": name });
    const rootfs = { type: "layers", diff_ids: [digestOf(gunzipSync(layer))] };
    const config = { architecture: (await docker("/version")).Arch, os: "linux", config: {}, rootfs };
    const mediaType = "application/vnd.docker.distribution.manifest.v2+json";
    const manifest = {
      schemaVersion: 2,
      mediaType,
      config: await put("container.image.v1+json", Buffer.from(JSON.stringify(config))),
      layers: [await put("image.rootfs.diff.tar.gzip", layer)],
    };
    const headers = { authorization, "content-type": mediaType };
    await company.request(`https://${host}/v2/${name}/manifests/latest`, {
      method: "PUT",
      headers,
      body: JSON.stringify(manifest),
    });
    onTestFinished(() => docker(`/images/${host}/${name}?force=true`, undefined, "DELETE"));
  }
}

test("npm, pip and git read private hosts with tokens that they never hold, and cannot write with them", async () => {
  const company = new Company();
  const [npm, pip] = await Promise.all([startNpm(company), startIndex(company)]);
  const library = TestRepo.create(join(company.dir, "library"), { README: "A private library." });
  library.git("config", "http.receivepack", "true");
  await using forge = await startForge(company.dir, GIT_TOKEN);
  const git = `127.0.0.1:${await company.secure(forge.url)}`;
  const clone = `git clone -q https://${git}/library /tmp/library`;
  const writes = [
    `cp -r node_modules/@company/greeting /tmp/next && sed -i s/1.0.0/1.0.1/ /tmp/next/package.json`,
    `npm publish /tmp/next --//${npm.host}/:_authToken=placeholder`,
    "git -C /tmp/library push origin main:pushed",
  ].join("; ");
  const loops = [
    fileLoop(
      "node",
      `rm -rf /tmp/library; ${clone} && cp /tmp/library/README . || exit; (${writes}) > writes.txt 2>&1`,
      {
        setup: `npm install --no-package-lock && ${clone}`,
        checks: ["test -f node.txt", `node -e 'require("@company/greeting")'`],
      },
    ),
    fileLoop("python", `pip download -q --no-cache-dir -d /tmp/wheels -r requirements.txt || exit`, {
      image: "loopyard/test:python",
      setup: "pip install --disable-pip-version-check -r requirements.txt",
      checks: ["test -f python.txt", "python -c 'import greeting'"],
    }),
  ];
  const credentials = [
    { host: npm.host, tokenEnv: "LOOPYARD_SECRET_NPM" },
    { host: pip, tokenEnv: "LOOPYARD_SECRET_PIP", header: "PRIVATE-TOKEN" },
    { host: git, tokenEnv: "LOOPYARD_SECRET_GIT", user: "bot" },
  ];
  const yard = await startYard({
    manifest: { defaults: { network: [npm.host, pip, git], credentials, limits: { passes: 1 } }, loops },
    files: {
      ".npmrc": `registry=https://${npm.host}/\naudit=false\nfetch-retries=0\nupdate-notifier=false\n`,
      "package.json": JSON.stringify({ dependencies: { "@company/greeting": "1.0.0" } }),
      "requirements.txt": `--index-url https://${pip}/simple/\ngreeting\n`,
    },
    env: { NODE_EXTRA_CA_CERTS: company.caFile, LOOPYARD_SECRET_NPM: npm.token, LOOPYARD_SECRET_PIP: PIP_TOKEN },
  });
  expect(await yard.cli("run")).toMatchObject({ code: 3, stderr: expect.stringContaining("Set LOOPYARD_SECRET_GIT") });

  yard.env.LOOPYARD_SECRET_GIT = GIT_TOKEN;
  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ node: "landed: accepted", python: "landed: accepted" });
  expect(yard.repo.show("README")).toBe("A private library.");
  expect(yard.repo.show("writes.txt")).toMatch(/E40[13].*could not read Username/s);
  expect(await npm.versions()).toEqual(["1.0.0"]);
  expect(library.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("a private image is pulled with the user's Docker login, by its name and in a Dockerfile", async () => {
  const company = new Company();
  const host = await company.startImageRegistry();
  const [named, assets] = ["named", "assets"].map((name) => `${name}-${randomUUID()}`);
  await pushImages(company, host, [named, assets]);
  const loops = [
    fileLoop("named", ":", { image: `${host}/${named}` }),
    fileLoop("built", "cp /private.txt .", { image: { build: "image/Dockerfile" } }),
  ];
  const yard = await startYard({
    manifest: { loops },
    files: {
      "image/Dockerfile": `FROM ${host}/${assets} AS assets\nFROM ${BASE}\nCOPY --from=assets /private.txt /\n`,
    },
    env: { DOCKER_CONFIG: company.dir },
  });
  const refused = (await yard.run()).run;
  for (const { detail } of refused.loops) expect(detail).toContain(`run \`docker login ${host}\``);

  writeFiles(company.dir, {
    "config.json": JSON.stringify({ auths: { [host]: { auth: btoa("me:image-password") } } }),
  });
  const { run } = await yard.run("--new");

  expect(outcomes(run).built).toBe("landed: accepted");
  expect(yard.repo.show("private.txt")).toBe(assets);
  // An image that could be a sandbox would take too long to push.
  expect(loopOf(run, "named").detail).toContain("cannot be a sandbox: it has no /bin/sh");
});
