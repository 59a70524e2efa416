// Images made from this machine's own packages, for an engine that can reach no image registry.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasImage, makeImage } from "./engine-api.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, canInstall, checkout, findProgram, MissingError, run, say } from "./machine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

export const NODE_STAND_IN = "loopyard/stand-in:node";
const DEBIAN_STAND_IN = "loopyard/stand-in:debian";
const SYSTEM_CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt";
const debianTar = join(cacheDir, "debian.tar");

export async function makeNodeStandIn(host) {
  const base = await importDebian(host);
  // Redis cannot come as a container either.
  await ensurePrograms({ "redis-server": "redis-server" }, "since no Redis image can be pulled");
  await buildImage(host, { tag: NODE_STAND_IN, recipe: "stand-in-node.Dockerfile", base }, (context) => {
    fs.copyFileSync(process.execPath, join(context, "node"));
    const npm = dirname(dirname(fs.realpathSync(findProgram("npm"))));
    fs.cpSync(npm, join(context, "npm"), { recursive: true, dereference: true });
    const registry = new URL(run("npm", ["config", "get", "registry"], { cwd: context }));
    // The origin leaves out a password in the address, which no sandbox may hold.
    fs.writeFileSync(join(context, "npmrc"), `registry=${registry.origin}${registry.pathname}\n`);
  });
}

/** Gives the engine a small Debian with git, and returns its name. */
export async function importDebian(host) {
  if (await hasImage(host, DEBIAN_STAND_IN)) return DEBIAN_STAND_IN;
  await ensure(debianTar, () => fs.existsSync(debianTar), bootstrapDebian);
  const body = fs.createReadStream(debianTar);
  await makeImage(host, "/images/create", { fromSrc: "-", repo: DEBIAN_STAND_IN }, { body });
  return DEBIAN_STAND_IN;
}

export async function buildImage(host, { tag, recipe, base }, addFiles = () => {}) {
  say(`building the image ${tag}`);
  await withScratch(async (scratch) => {
    const context = join(scratch, "context");
    fs.mkdirSync(context);
    fs.copyFileSync(join(checkout, "docker", recipe), join(context, "Dockerfile"));
    addFiles(context);
    run("tar", ["-cf", `${context}.tar`, "-C", context, "."]);
    // A private engine has no bridge.
    const query = { t: tag, buildargs: JSON.stringify({ BASE: base }), networkmode: "host", forcerm: "1" };
    await makeImage(host, "/build", query, { body: fs.createReadStream(`${context}.tar`) });
  });
}

async function bootstrapDebian() {
  if (!canInstall) {
    throw new MissingError(`The engine cannot pull images, and a stand-in can be made only as root on Debian.
Bring the image over with \`docker save\` and \`docker load\`, or set LOOPYARD_BASE_IMAGE to one with Node 20 and git.`);
  }
  await ensurePrograms({ debootstrap: "debootstrap" }, "to make a stand-in base image");
  const { suite, mirror } = aptSource();
  say(`making a stand-in base image from ${suite}'s packages, which takes a minute or two`);
  await withScratch((scratch) => {
    const root = join(scratch, "root");
    run("debootstrap", ["--variant=minbase", "--include=git,ca-certificates,procps,curl", suite, root, mirror]);
    run("chroot", [root, "apt-get", "clean"]);
    const bundles = new Set([SYSTEM_CA_BUNDLE, process.env.NODE_EXTRA_CA_CERTS]);
    const trusted = [...bundles]
      .filter((path) => path && fs.existsSync(path))
      .map((path) => fs.readFileSync(path, "utf8"));
    // The second copy keeps them trusted when a later package runs update-ca-certificates.
    for (const path of [SYSTEM_CA_BUNDLE, "/usr/local/share/ca-certificates/host.crt"]) {
      fs.writeFileSync(join(root, path), trusted.join("\n"));
      fs.chmodSync(join(root, path), 0o644);
    }
    run("tar", ["-cf", `${root}.tar`, "--one-file-system", "-C", root, "."]);
    fs.renameSync(`${root}.tar`, debianTar);
  });
}

export function aptSource() {
  const suite = /^VERSION_CODENAME="?(\w+)/m.exec(fs.readFileSync("/etc/os-release", "utf8"))?.[1];
  const filter = [`Codename: ${suite}`, "Component: main", "Identifier: Packages"];
  const find = () => run("apt-get", ["indextargets", "--format", "$(REPO_URI)", ...filter]).split("\n")[0];
  if (!find()) run("apt-get", ["update"]);
  const mirror = find();
  if (!mirror) throw new MissingError(`apt has no source for "${suite} main" to make a stand-in image from. Add one.`);
  // Cloud images name a file that lists the mirrors.
  const list = /^mirror\+file:(.*?)\/?$/.exec(mirror)?.[1];
  return { suite, mirror: list ? /^\w+:\S+/m.exec(fs.readFileSync(list, "utf8"))[0] : mirror };
}

export async function withScratch(work) {
  // Not under /tmp, which is often mounted nodev or noexec.
  fs.mkdirSync(cacheDir, { recursive: true });
  const scratch = fs.mkdtempSync(join(cacheDir, "scratch-"));
  try {
    await work(scratch);
  } finally {
    // An interrupted debootstrap leaves /proc and /sys mounted in there.
    run("rm", ["-rf", ...(process.platform === "linux" ? ["--one-file-system"] : []), scratch]);
  }
}
