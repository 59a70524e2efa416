import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";

export interface Stdio {
  /** The child's ends. */
  fds: number[];
  stdout: Socket;
  stderr: Socket;
  /** Closes our copy of the child's ends. */
  release(): void;
}

/** Node would give the child sockets, on which a script's `> /dev/stderr` or `< /dev/stdin` fails. */
export function openStdio(input: string): Stdio {
  const dir = mkdtempSync("/dev/shm/loopyard-");
  try {
    const [stdin, stdout, stderr] = [join(dir, "in"), join(dir, "out"), join(dir, "err")];
    writeFileSync(stdin, input);
    execFileSync("mkfifo", [stdout, stderr]);
    const readers = { stdout: readerOf(stdout), stderr: readerOf(stderr) };
    const fds = [openSync(stdin, "r"), openSync(stdout, "w"), openSync(stderr, "w")];
    return { fds, ...readers, release: () => fds.forEach(closeSync) };
  } finally {
    rmSync(dir, { recursive: true });
  }
}

function readerOf(fifo: string): Socket {
  const fd = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false }).on("error", () => {});
}
