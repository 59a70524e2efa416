/** A tool's input as a person would read it: a shell command bare, anything else as JSON. */
export function describeInput(input: unknown): string {
  if (typeof input === "object" && input !== null && "command" in input && typeof input.command === "string") {
    return input.command;
  }
  return JSON.stringify(input) ?? "";
}
