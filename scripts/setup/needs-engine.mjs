const NEVER = new Set(["help", "init", "tasks", "doctor"]);
const SERVER_ROLES = new Set(["serve", "worker"]);
const ONLY_PRINTS = new Set(["--help", "-h", "--version", "-V"]);

/** Whether the CLI, given these arguments, may come to start a container on this machine. */
export function needsEngine(args, env) {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const command = own.find((arg, index) => !arg.startsWith("-") && own[index - 1] !== "--run");
  if (!command || own.some((arg) => ONLY_PRINTS.has(arg))) return false;
  if (command === "validate") return own.includes("--try");
  if (NEVER.has(command)) return false;
  return !env.LOOPYARD_SERVER || SERVER_ROLES.has(command);
}
