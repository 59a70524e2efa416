import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { agentCommand, agentModel, defaultModels, proxyEnv, withRunsModel } from "./index.ts";

const gatewayUrl = "http://127.0.0.1:4000";

test.each(["printf '%s|'\n", `printf '%s|' "$@"; true`])("a command's args stay text: %j", (run) => {
  const { argv } = agentCommand({ kind: "command", run, args: ["two words", "$(echo no)"] }, { gatewayUrl });
  expect(execFileSync(argv[0], argv.slice(1), { encoding: "utf8" })).toBe("two words|$(echo no)|");
});

test("loopback is reached directly, except for a name that the manifest lists", () => {
  const direct = (network) => agentCommand({ kind: "claude", args: [] }, { gatewayUrl, network }).env.no_proxy;
  expect(direct(["registry.example.com"])).toBe("localhost,127.0.0.1,::1");
  expect(direct(["127.0.0.1:4873"])).toBe("localhost,::1");
  expect(direct(["LocalHost:4873", "[::1]:4873"])).toBe("127.0.0.1");
  expect(Object.keys(proxyEnv(gatewayUrl)).join()).not.toMatch(/no_proxy/i);
});

test("opencode's model names its provider", () => {
  const modelOf = (model) => agentModel({ kind: "opencode", model, args: [] });
  expect(modelOf("google/gemini-2.5-pro")).toEqual({ provider: "gemini", model: "gemini-2.5-pro" });
  expect(modelOf("openai/org/local")).toEqual({ provider: "openai", model: "org/local" });
  expect(() => modelOf("gpt-5.5")).toThrow("must start with anthropic/, openai/ or google/");
});

test("a run keeps the default model that it started with", () => {
  const agent = { kind: "claude", args: [] };
  const modelIn = (run, model) => agentModel(withRunsModel({ ...agent, model }, run)).model;
  expect(modelIn({ defaultModels: defaultModels() })).toBe(agentModel(agent).model);
  expect(modelIn({ defaultModels: { claude: "stored" } })).toBe("stored");
  expect(modelIn({})).toBe("claude-sonnet-4-6");
  expect(modelIn({}, "named")).toBe("named");
});

test("Claude Code's threads are off, in settings that outrank the repository's", () => {
  const { argv } = agentCommand({ kind: "claude", args: [] }, { gatewayUrl });
  expect(JSON.parse(argv[argv.indexOf("--settings") + 1]).env.CLAUDE_CODE_TETHER_LIVE).toBe("0");
});
