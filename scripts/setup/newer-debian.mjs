// Programs that are too old in this machine's Debian. They come from later releases on the same mirror, and are
// unpacked into the cache: apt's own sources and the installed packages are left as they are.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { ensure } from "./lock.mjs";
import { cacheDir, canInstall, MissingError, run, say } from "./machine.mjs";
import { aptSource, withScratch } from "./stand-in.mjs";

/**
 * Each program's package, as apt names it. All are written in Go, and need no newer library than Debian 12 has.
 * Only what trixie lacks comes from forky, which still changes; its runsc, for one, crashes.
 */
const PROGRAMS = {
  "usr/sbin/dockerd": "docker.io/forky",
  "usr/sbin/docker-proxy": "docker.io/forky",
  "usr/bin/containerd": "containerd/forky",
  "usr/bin/containerd-shim-runc-v2": "containerd/forky",
  "usr/libexec/docker/cli-plugins/docker-buildx": "docker-buildx/forky",
  "usr/bin/rootlesskit": "rootlesskit/trixie",
  "usr/bin/runsc": "runsc/trixie",
};
const PACKAGES = [...new Set(Object.values(PROGRAMS))];

export const newerBin = join(cacheDir, "newer-debian");

/** Puts Docker 28 or later, with containerd, buildx, RootlessKit and gVisor, in `newerBin`. */
export async function ensureNewerPrograms() {
  const isThere = () => Object.keys(PROGRAMS).every((path) => fs.existsSync(join(newerBin, basename(path))));
  await ensure(newerBin, isThere, async () => {
    if (!canInstall) throw new MissingError("A current Docker engine can be fetched only as root on Debian.");
    say(`fetching ${PACKAGES.join(", ")} from Debian into ${newerBin}`);
    await withScratch((scratch) => {
      const [root, bin] = [join(scratch, "root"), join(scratch, "bin")];
      for (const file of download(scratch)) run("dpkg", ["-x", file, root]);
      fs.mkdirSync(bin);
      fs.chmodSync(bin, 0o755);
      for (const path of Object.keys(PROGRAMS)) fs.renameSync(join(root, path), join(bin, basename(path)));
      // If forky has outgrown this machine's libraries, this says so before an engine is started.
      for (const program of ["dockerd", "containerd"]) run(join(bin, program), ["--version"]);
      fs.rmSync(newerBin, { recursive: true, force: true });
      fs.renameSync(bin, newerBin);
    });
  });
}

/** apt checks the signatures, as it does for the machine's own sources. Returns the packages' files. */
function download(scratch) {
  const sources = join(scratch, "sources.list");
  const suites = new Set(PACKAGES.map((name) => name.split("/")[1]));
  const { mirror } = aptSource();
  fs.writeFileSync(sources, [...suites].map((suite) => `deb ${mirror} ${suite} main\n`).join(""));
  fs.mkdirSync(join(scratch, "lists/partial"), { recursive: true });
  const options = Object.entries({
    "Dir::Etc::SourceList": sources,
    "Dir::Etc::SourceParts": "-",
    "Dir::State::Lists": join(scratch, "lists"),
    "Dir::State::status": "/dev/null",
    "Dir::Cache": scratch,
    "Acquire::Languages": "none",
    "Acquire::Retries": "3",
  }).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
  run("apt-get", [...options, "update", "--error-on=any"]);
  run("apt-get", [...options, "download", ...PACKAGES], { cwd: scratch });
  return fs.readdirSync(scratch).flatMap((name) => (name.endsWith(".deb") ? [join(scratch, name)] : []));
}
