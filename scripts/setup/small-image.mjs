// An image of this machine's own Node, git and shell and little else. It is quick to give to each of several engines.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasImage, makeImage } from "./engine-api.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, findProgram, run } from "./machine.mjs";
import { withScratch } from "./stand-in.mjs";

const PROGRAMS =
  "bash cat chmod chown cp env git grep head id ln ls mkdir mkfifo mv rm sed sh sleep sort stat sync tail tar touch uname";
/** Raise this when the contents change, since engines keep their images. */
const VERSION = 1;
const IMAGE = `loopyard/test:small-${VERSION}`;
const archive = join(cacheDir, `small-${VERSION}.tar`);

/** Returns the image's name. */
export async function ensureSmallImage(host) {
  if (await hasImage(host, IMAGE)) return IMAGE;
  await ensure(archive, () => fs.existsSync(archive), pack);
  const [repo, tag] = IMAGE.split(":");
  const query = { fromSrc: "-", repo, tag, changes: "ENV PATH=/bin" };
  await makeImage(host, "/images/create", query, { body: fs.createReadStream(archive) });
  return IMAGE;
}

function pack() {
  return withScratch((scratch) => {
    const root = join(scratch, "root");
    const place = (path) => {
      fs.mkdirSync(dirname(join(root, path)), { recursive: true });
      return join(root, path);
    };
    // The system's folders come first, for a program elsewhere on PATH may be a wrapper.
    const find = (name) => [`/usr/bin/${name}`, `/bin/${name}`].find(fs.existsSync) ?? findProgram(name);
    const programs = { node: process.execPath, ...Object.fromEntries(PROGRAMS.split(" ").map((n) => [n, find(n)])) };
    for (const [name, program] of Object.entries(programs)) fs.copyFileSync(program, place(`bin/${name}`));
    const libraries = run("ldd", Object.values(programs)).match(/\/\S+(?= \(0x)/g);
    for (const library of new Set(libraries)) fs.copyFileSync(library, place(library));
    // A script, which docker/runtime.Dockerfile needs.
    fs.copyFileSync(find("ldd"), place("bin/ldd"));
    fs.writeFileSync(place("etc/passwd"), "root:x:0:0::/root:/bin/sh\n");
    fs.writeFileSync(place("etc/group"), "root:x:0:\n");
    run("chmod", ["-R", "a+rX", root]);
    run("tar", ["-cf", `${root}.tar`, "-C", root, "."]);
    fs.renameSync(`${root}.tar`, archive);
  });
}
