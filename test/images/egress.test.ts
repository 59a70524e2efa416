import { createServer } from "node:http";
import { expect, test } from "vitest";
import { fileLoop, loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { startTls } from "../support/tls.ts";
import { startRegistry } from "./registry.ts";

test("npm ci and pip install reach a listed registry, and Claude Code runs in an image with no Node", async () => {
  const registry = await startRegistry();
  const node = {
    name: "node",
    prompt: "Greet.",
    setup: { run: "npm ci", inputs: ["package.json", "package-lock.json"] },
    agent: shell(`node -p 'require("greeting")' > node.txt`),
    checks: [`test "$(node -p 'require("greeting")')" = "$(cat node.txt)"`],
  };
  const python = {
    name: "python",
    prompt: "Greet.",
    image: "loopyard/test:python",
    setup: { run: "pip install -r requirements.txt", inputs: ["requirements.txt"] },
    agent: { kind: "claude", args: ["--append-system-prompt", "Be brief."] },
    checks: ["! command -v node", `python -c 'import greeting; assert greeting.text in open("python.txt").read()'`],
  };
  const greet = [
    "python -c 'import greeting; print(greeting.text)' > python.txt",
    "pip download -q -d /tmp/wheels -r requirements.txt && ls /tmp/wheels",
    "for cli in claude codex gemini opencode; do command -v $cli; done; true",
  ].join("; ");
  const yard = await startYard({
    manifest: { defaults: { network: [registry.host], limits: { passes: 1 } }, loops: [node, python] },
    files: registry.files,
    model: ({ turn }) => (turn === 1 ? { shell: greet } : { text: "Done." }),
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ node: "landed: accepted", python: "landed: accepted" });
  expect(["node.txt", "python.txt"].map((file) => yard.repo.show(file))).toEqual(["hello", "hello"]);
  expect(yard.repo.files().filter((file) => file.includes("node_modules"))).toEqual([]);
  expect(registry.asked.filter((path) => path === "/greeting.tgz")).toHaveLength(1);
  const { system, toolResults } = yard.model.requests[1];
  expect(system).toContain("Be brief.");
  expect(toolResults[0]).toContain("greeting-1.0-py3-none-any.whl");
  expect(toolResults[0].match(/(?<=\/bin\/)(claude|codex|gemini|opencode)$/gm)).toEqual(["claude"]);
});

test("only listed hosts are reached, and a refused one is reported with the line to add", async () => {
  const asked = [];
  const host = await listen(createServer(({ url }, response) => response.end(String(asked.push(url)))));
  const byName = host.replace("127.0.0.1", "localhost");
  const tls = await startTls(`http://${host}`);
  const fetch = (url: string) => `curl -fsS --noproxy '' --cacert ca.pem ${url}`;
  const loops = [
    fileLoop("secure", `${fetch(`${tls.url}/secure`)} || exit`, { network: [tls.host] }),
    fileLoop("unlisted", `${fetch(`http://${host}/unlisted`)} || exit`, { network: [tls.host] }),
    fileLoop("named", `${fetch(`http://${byName}/named`)} || exit`, { network: [byName] }),
    fileLoop("setup", ":", { setup: fetch(`http://${host}/setup`) }),
  ];
  const yard = await startYard({
    manifest: { defaults: { limits: { passes: 1 } }, loops },
    files: { "ca.pem": tls.cert },
  });

  const { run, stderr } = await yard.run();

  expect(asked).toEqual(["/secure"]);
  expect(outcomes(run)).toEqual({
    secure: "landed: accepted",
    unlisted: "pass-limit: unchanged",
    named: "pass-limit: unchanged",
    setup: "setup-failed:",
  });
  const fix = `To allow it, add to the manifest: network: ["${host}"]`;
  expect(stderr).toContain(`unlisted: ${host} was refused: it is not listed. ${fix}`);
  expect(stderr).toContain(`setup: ${host} was refused: it is not listed. ${fix}`);
  expect(loopOf(run, "named").warnings).toContain(`${byName} was refused: its address 127.0.0.1 is not public. ${fix}`);
});
