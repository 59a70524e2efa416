// Just enough of the shell's grammar to see which programs a line starts, and with which words.

/** A command's words without their quotes, or the start or end of a subshell. */
export type Step = string[] | "(" | ")";

const TOKEN = /#.*|\d*[<>]+&?\s*(?:"[^"]*"|[^\s;&|()`]*)|[;&|()`\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()<>`])+/g;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g;

function unquoted(token: string): string {
  return token.replace(
    QUOTED,
    (_all, double?: string, single?: string, escaped?: string) =>
      double?.replace(/\\(["\\])/g, "$1") ?? single ?? escaped ?? "",
  );
}

/** Comments and redirections are dropped. Variables stay as they are written. */
export function stepsOf(line: string): Step[] {
  const steps: Step[] = [];
  let words: string[] = [];
  for (const token of [...(line.replace(/\\\r?\n/g, " ").match(TOKEN) ?? []), ";"]) {
    if (/^(#|\d*[<>])/.test(token)) continue;
    if (!/^[;&|()`\n]$/.test(token)) {
      words.push(unquoted(token));
      continue;
    }
    // What a command in backticks prints becomes a word of the outer command.
    if (words.length > 0) steps.push(token === "`" ? [...words, "$"] : words);
    if (token === "(" || token === ")") steps.push(token);
    words = [];
  }
  return steps;
}

const PREFIX =
  /^(\w+=.*|[!{}]|if|then|elif|else|fi|while|until|do|done|exec|command|builtin|time|env|cross-env|npx|bunx|--yes|-y)$/s;

/** The words from the program's name on. */
export function fromProgram(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  return start < 0 ? [] : words.slice(start);
}

export const isComputed = (word: string): boolean => /[$`]/.test(word);
