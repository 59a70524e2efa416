// Which package scripts one command asks for, by the rules of the package manager or task runner that it starts.
import { nameOf } from "@loopyard/core";
import { isComputed } from "./shell.ts";

/** What a package manager runs when it installs a project. */
export const INSTALL_SCRIPTS = [
  ...["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"],
  ...["dependencies", "pnpm:devPreinstall"],
];
const PACK_SCRIPTS = ["prepack", "prepare", "postpack", "prepublishOnly", "publish"];

export interface Call {
  /** Names of scripts, in which `*` stands for anything. */
  names: string[];
  /** A folder that the command names, in place of the one that it runs in. */
  folder?: string;
  /** Names or folders of packages in the workspace. An empty list means all of them. */
  members?: string[];
  installs?: boolean;
  /** Whether the command passes though there is no such script. */
  optional?: boolean;
  /** Whether an installed program of that name is run if there is no such script. */
  orProgram?: boolean;
  /** Whether a task runner's config may add the tasks that these depend on. */
  tasks?: boolean;
}

/** Programs that run commands out of files which are not read here. */
const UNFOLLOWED =
  /^(g?make|just|task|mise|rake|mage|invoke|tox|nox|gulp|grunt|jake|hereby|nps|wireit|moon|rush|rushx|lage|wsrun|ultra|vp|deno|eval|xargs|per-env|run-script-os|if-env|is-ci|lint-staged|scripty|.+\.(sh|bash))$/;
/** These take the names of scripts as arguments, and concurrently takes them as `npm:NAME`. */
const LISTS = /^(npm-run-all2?|run-[sp]|start-server-and-test|start-test|server-test|nr)$/;

const FOLDER_FLAG = /^(--prefix|-C|--dir|--cwd)$/;
const MEMBER_FLAG = /^(--workspace|--filter|--filter-prod|-F|--scope)$/;
const ALL_FLAG = /^(--workspaces|-ws|--ws|-r|--recursive)$/;
const INSTALLS = /^(i|in|install|ci|clean-install|add|it|cit|install-test|install-ci-test|rebuild|rb|update|up|link)$/;

const isFlag = (word: string): boolean => word.startsWith("-");

function managerCall(manager: string, args: string[]): Call {
  const call: Call = { names: [], optional: args.includes("--if-present"), orProgram: manager !== "npm" };
  const words = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  // A flag's value cannot be told from a name, so names are collected up to the first that follows no flag.
  let afterFlag = false;
  let settled = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const [flag = "", attached] = word.split(/=(.*)/s);
    const value = (): string => attached ?? words[++index] ?? "";
    // Only npm reads its own flags after the script's name.
    if (settled && manager !== "npm" && !call.names.some((name) => INSTALLS.test(name))) break;
    if (FOLDER_FLAG.test(flag)) call.folder = value();
    else if (MEMBER_FLAG.test(flag) || (manager === "npm" && flag === "-w") || (!settled && word === "workspace"))
      call.members = [...(call.members ?? []), value()];
    else if (ALL_FLAG.test(flag) || word === "workspaces" || word === "recursive") call.members ??= [];
    else if (flag === "-w" || flag === "--workspace-root" || flag === "-T") call.members ??= [];
    else if (!isFlag(word) && !settled && !/^(run|run-script|foreach)$/.test(word)) {
      call.names.push(word);
      settled = !afterFlag;
    }
    afterFlag = isFlag(word) && attached === undefined && words[index] === word;
  }
  const asked = words.some((word) => /^run(-script)?$/.test(word)) ? [] : call.names;
  const has = (command: RegExp): boolean => asked.some((name) => command.test(name));
  // What `exec` starts is found among the command's other words.
  if (has(/^(exec|dlx|x)$/)) return { ...call, names: [] };
  const bare = manager === "yarn" && call.names.length === 0;
  if ((bare || has(INSTALLS)) && !args.some((word) => /^--ignore-scripts(=true)?$/.test(word))) {
    const names = has(/^(c?it|install(-ci)?-test)$/) ? [...INSTALL_SCRIPTS, "test"] : INSTALL_SCRIPTS;
    return { ...call, names, members: [], installs: true };
  }
  if (has(/^(pack|publish)$/)) return { ...call, names: PACK_SCRIPTS, optional: true };
  if (has(/^(t|tst|c?it)$/)) call.names.push("test");
  if (has(/^restart$/)) call.names.push("stop", "start");
  if (has(INSTALLS)) call.names = call.names.filter((name) => !INSTALLS.test(name));
  // pnpm takes a regular expression between slashes.
  return { ...call, names: call.names.map((name) => (/^\/.*\/\w*$/.test(name) ? "*" : name)) };
}

/** Which of a task runner's words are tasks is not worked out: any of them may be, whole or after a project's name. */
function taskNames(args: string[]): string[] {
  const words = args.flatMap((word) => (isFlag(word) ? word.split("=").slice(1) : word).toString().split(/[, ]/));
  return words.flatMap((word) => [word, word.replace(/^[^:#]*[:#]/, ""), word.split(":")[1] ?? word]);
}

function callOf(program: string, args: string[]): Call | undefined {
  if (/^(npm|pnpm|yarn|yarnpkg|bun)$/.test(program)) return managerCall(program, args);
  if (LISTS.test(program))
    return { names: args.filter((word) => !isFlag(word)).map((word) => word.split(" ")[0] ?? "") };
  if (/^(turbo|nx|lerna)$/.test(program)) {
    const more = args.includes("bootstrap") ? INSTALL_SCRIPTS : [];
    return { names: [...taskNames(args), ...more], members: [], tasks: true };
  }
  if (/^(attw|publint)$/.test(program)) return { names: PACK_SCRIPTS, optional: true };
  if (program !== "node") return undefined;
  const name = /(?:^| )--run[= ](\S+)/.exec(args.join(" "))?.[1];
  return name ? { names: [name] } : undefined;
}

/**
 * Every word is looked at, since there is no end to the programs that start another, such as `c8` and `timeout`.
 * Nothing is returned if the command cannot be followed.
 */
export function callsOf(words: string[]): Call[] | undefined {
  const calls: Call[] = [];
  for (const [index, word] of words.entries()) {
    const program = nameOf(word).replace(/(?<=.)@[\w.^~-]*$/, "");
    const isScript = /^(run|run-script)$/.test(words[index - 1] ?? "") && calls.length > 0;
    if (UNFOLLOWED.test(program) && !isScript) return undefined;
    const short = /^(?:npm|pnpm|yarn|bun|node):([^\s(]+)/.exec(word)?.[1];
    const call = short ? { names: [short] } : callOf(program, words.slice(index + 1));
    // What `pnpm -r exec` starts runs where pnpm was told to.
    const outer = calls.at(-1);
    if (call) calls.push({ folder: outer?.folder, members: outer?.members, ...call });
  }
  return calls.some(({ names }) => names.some(isComputed)) ? undefined : calls;
}

/** A program that starts a package manager, as in `execSync("npm run build")` and `spawn("npm", ["run", "build"])`. */
const IN_CODE = /["'`]((?:npm|pnpm|yarn|bun)\b)(?: ([^"'`\n]*)|(?:\.cmd)?["'`]\s*,\s*(?:\[([^\]]*)|([^)]*)))/g;

/** The command lines that a source file holds. A word that the program works out becomes `$`. */
export function commandsInCode(text: string): string[] {
  return [...text.matchAll(IN_CODE)].map(([, manager, line, list, rest]) => {
    if (line !== undefined) return `${manager} ${line.replace(/\{|%s| $/g, " $")}`;
    const items = (list ?? rest ?? "").split(",").filter((item) => item.trim());
    return [manager, ...items.map((item) => /^\s*["'`](.*)["'`][\s\]]*$/.exec(item)?.[1] ?? "$")].join(" ");
  });
}
