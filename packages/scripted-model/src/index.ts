export type { Script, ScriptedReply, ScriptedRequest, Usage } from "./script.ts";
export { type ScriptedModel, startScriptedModel } from "./server.ts";
