import type { Adapter } from "../adapter.ts";

export const command: Adapter = {
  command({ run = "", args }) {
    const script = args.length === 0 || run.includes("$@") ? run : `${run.trimEnd()} "$@"`;
    return { argv: ["sh", "-c", script, "sh", ...args], env: {} };
  },
};
