import { oneLine, plainText } from "@loopyard/core";

/** One line in which nothing is markup: no emphasis, link, image, tag, table cell or formula. */
export function inline(text: string): string {
  return oneLine(text, 2000)
    .replace(/[\\`*_[\]<>&|~#]|\$(?!\d)|:(?=\/\/)|(?<=www)\.|@/gi, "\\$&")
    .replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

/** A block that nothing in it can close. */
export function fenced(text: string, indent = ""): string {
  const body = plainText(text).trimEnd();
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [`${fence}text`, ...body.split("\n"), fence].map((line) => indent + line).join("\n");
}
