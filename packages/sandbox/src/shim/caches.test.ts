import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { surveyCaches } from "./caches.ts";

function folderOf(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "loopyard-survey-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test.for([
  ["plain Go", "app.go", 'package app\nimport "fmt"\nvar grades = []string{"B", "C"}\n', 1],
  ["cgo", "native/add.go", 'package native\r\n// #include "../include/add.h"\r\nimport "C"\r\n', 0],
  ["cgo in a list of imports", "add.go", 'package native\nimport (\n\t"C"\n)\n', 0],
  ["cgo in a downloaded module", ".go-modules/sqlite/db.go", 'package sqlite\nimport "C"\n', 1],
  ["assembly with Go's own header", "add.s", '#include "textflag.h"\n', 1],
  ["assembly with a header from another folder", "math/add.s", '#include "../include/add.h"\n', 0],
] as const)("Go's build cache is kept only if Go sees all that the project includes: %s", ([, file, source, kept]) => {
  const cache = folderOf({ "00/object-d": "" });
  expect(surveyCaches([{ path: cache, kind: "go-build" }], folderOf({ [file]: source }))).toHaveLength(kept);
});

test("Cargo's cache leaves out the project's own crates, even one that shares its name with a dependency", () => {
  const [a, b, c, d, e] = [..."abcde"].map((digit) => digit.repeat(16));
  const downloaded = `out: /usr/local/cargo/registry/src/example.com-${a}/twin-1.0.0/src/lib.rs\n`;
  const files = {
    [`deps/twin-${a}.d`]: downloaded,
    [`deps/libtwin-${a}.rlib`]: "",
    [`deps/twin-${b}.d`]: "out: crates/registry/src/lib.rs\n",
    "deps/libtwin.so": "",
    [`build/twin-${c}/build_script_build-${c}.d`]: downloaded,
    [`build/twin-${d}/build_script_build-${d}.d`]: "out: build.rs\n",
    [`build/twin-${e}/out/generated.rs`]: "",
    [`.fingerprint/twin-${a}/lib-twin`]: "",
    [`.fingerprint/twin-${b}/lib-twin`]: "",
  };
  const inProfile = Object.entries(files).map(([path, content]) => [`target/debug/${path}`, content]);
  const path = folderOf({ "target/.rustc_info.json": "", ...Object.fromEntries(inProfile) });

  const found = surveyCaches([{ path, kind: "cargo-target" }]);

  expect(Object.fromEntries(found.map(({ path, without }) => [basename(path), without.sort()]))).toEqual({
    deps: ["libtwin.so", `twin-${b}.d`],
    build: [`twin-${d}`, `twin-${e}`],
    ".fingerprint": [`twin-${b}`],
  });
});
