import { InputError, oneLine } from "@loopyard/core";
import { parse, TomlError } from "smol-toml";

/** Throws an InputError that names the line. */
export function parseToml(file: string, text: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const reason = cause.message.split("\n")[0]?.replace("Invalid TOML document: ", "") ?? "";
    throw new InputError(`${file}:${cause.line}: this is not valid TOML (${oneLine(reason, 100)}).`, { cause });
  }
}
