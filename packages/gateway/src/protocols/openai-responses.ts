import { Refusal } from "../refusal.ts";
import { type Json, keepTools, limitOf, objectOf, objectsOf, refuseStored, storedContext, strip } from "./json.ts";
import { fetchedByProvider, Media, unpricedMedium } from "./media.ts";
import { IMAGE_TOKENS, openai, shortenCache, usageOf, vetBilling } from "./openai.ts";
import { type Protocol, USEFUL_OUTPUT, USEFUL_REASONED_OUTPUT } from "./protocol.ts";

export const openaiResponses: Protocol = {
  ...openai,
  route: (path) => (path === "/v1/responses" ? { free: false } : undefined),

  vet(body, model) {
    vetBilling(body, model);
    if (body.background) throw new Refusal("background is refused: the reply would be billed where no meter sees it.");
    refuseStored(body, "previous_response_id", "conversation", "prompt");
    strip(body, "context_management");
    keepTools(body, runsInSandbox);
    const media = new Media(IMAGE_TOKENS);
    for (const item of objectsOf(body.input)) {
      if (item.type === "item_reference" || (item.id && !item.type && !item.role))
        throw storedContext("item_reference");
      if (item.type === "reasoning" && !item.encrypted_content && body.store !== false) {
        throw storedContext("Reasoning without encrypted_content");
      }
      if (item.tools) item.tools = objectsOf(item.tools).filter(runsInSandbox);
      for (const part of [item, ...objectsOf(item.content), ...objectsOf(item.output)]) vetPart(part, media);
    }
    return {
      media,
      hasInlineTools: objectsOf(body.input).some((item) => item.tools),
      outputLimit: limitOf(body, "max_output_tokens"),
      leastOutput: body.reasoning ? USEFUL_REASONED_OUTPUT : USEFUL_OUTPUT,
      limitOutput(tokens) {
        body.max_output_tokens = tokens;
      },
    };
  },

  flatErrorFields: ["type", "code", "message"],
  watched: ["response.usage", "usage"],
  read(reading, _path, value) {
    const { input_tokens, input_tokens_details, output_tokens } = objectOf(value);
    if (typeof output_tokens !== "number") return;
    reading.usage = usageOf(input_tokens, input_tokens_details, output_tokens);
    // Some compatible servers open the stream with zeros.
    reading.final = Boolean(input_tokens || output_tokens);
  },
};

function runsInSandbox(tool: Json): boolean {
  switch (tool.type) {
    case "function":
    case "custom":
    case "local_shell":
    case "apply_patch":
    case "computer":
    case "computer_use_preview":
      return true;
    case "namespace":
      return objectsOf(tool.tools).every(runsInSandbox);
    case "shell":
      return (objectOf(tool.environment).type ?? "local") === "local";
    case "tool_search":
      return tool.execution === "client";
    default:
      return false;
  }
}

function vetPart(part: Json, media: Media): void {
  shortenCache(part.prompt_cache_breakpoint);
  refuseStored(part, "file_id");
  if (part.file_url) throw fetchedByProvider();
  if (part.type === "input_audio") throw unpricedMedium();
  if (part.image_url) media.addImageUrl(part.image_url);
  if (part.file_data) media.mayFillWindow = true;
}
