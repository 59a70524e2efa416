export { demoScript } from "./demo/demo-script.ts";
export type { Script, ScriptedReply, ScriptedRequest, Usage } from "./script.ts";
export { type ScriptedModel, startScriptedModel } from "./server.ts";
