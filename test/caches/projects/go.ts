import { ensureGoImage } from "../../../scripts/setup/toolchains.mjs";
import { archive } from "../../support/archive.ts";
import type { Project } from "../project.ts";
import { digest, type Registry } from "../registry.ts";

const SOURCE = `package app

import "example.com/greeting"

func Greet() string { return greeting.Text + "!" }
`;

const TESTS = `package app

import (
	"os/exec"
	"testing"
)

func TestGreet(t *testing.T) {
	if Greet() != "hello!" {
		t.Fatal("wrong greeting")
	}
}

func TestScript(t *testing.T) {
	if exec.Command("sh", "script.sh").Run() != nil {
		t.Fatal("the script failed")
	}
}
`;

/** The hash that go.sum holds: https://go.dev/ref/mod#go-sum-files */
function sumOf(files: Record<string, string>, prefix = "") {
  const lines = Object.keys(files)
    .sort()
    .map((name) => `${digest("sha256", files[name])}  ${prefix}${name}\n`);
  return `h1:${digest("sha256", lines.join(""), "base64")}`;
}

/** Returns the module's lines of go.sum. */
function publish(registry: Registry, module: string, version: string, source: string) {
  const goMod = `module ${module}\n\ngo 1.19\n`;
  const files = { "go.mod": goMod, "source.go": source };
  const prefix = `${module}@${version}/`;
  registry.index(`/${module}/@v/list`, `${version}\n`, "text/plain");
  registry.index(`/${module}/@v/${version}.info`, JSON.stringify({ Version: version }));
  registry.index(`/${module}/@v/${version}.mod`, goMod, "text/plain");
  registry.publish(module, `/${module}/@v/${version}.zip`, archive("zip", files, prefix));
  // The zip has an entry for its folder, which Go hashes as an empty file.
  const sums = [sumOf({ "": "", ...files }, prefix), sumOf({ "go.mod": goMod })];
  return `${module} ${version} ${sums[0]}\n${module} ${version}/go.mod ${sums[1]}\n`;
}

export async function go(registry: Registry): Promise<Project> {
  // The setup that `init` writes installs this program. The check here does not run it, so an empty one will do.
  publish(registry, "gotest.tools/gotestsum", "v1.13.0", "package main\n\nfunc main() {}\n");
  const sums = publish(registry, "example.com/greeting", "v1.0.0", 'package greeting\n\nvar Text = "hello"\n');
  return {
    files: {
      "go.mod": "module example.com/app\n\ngo 1.19\n\nrequire example.com/greeting v1.0.0\n",
      "go.sum": sums,
      "app.go": SOURCE,
      "app_test.go": TESTS,
      "script.sh": "exit 0\n",
    },
    packages: ["gotest.tools/gotestsum", "example.com/greeting"],
    userEnv: { GOPROXY: registry.url },
    image: await ensureGoImage(process.env.DOCKER_HOST),
    // Go never sends a request for 127.0.0.1 through a proxy, so the registry goes by the short form of that address.
    env: { GOPROXY: registry.url.replace("127.0.0.1", "127.1"), GOSUMDB: "off" },
    check: "go build -v ./...",
    bump: "echo '// A comment.' >> go.mod",
  };
}
