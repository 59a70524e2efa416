import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import tls from "node:tls";
import { onTestFinished } from "vitest";
import { listen } from "./listen.ts";

/** HTTPS in front of an HTTP server, with a certificate that only readers of `caFile` trust. */
export async function startTls(target: string) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-tls-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", request.split(" "), { cwd: dir, stdio: "pipe" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(dir, name), "utf8"));
  const server = tls.createServer({ key, cert }, (socket) => {
    pipeline(socket, connect(Number(new URL(target).port), "127.0.0.1"), socket, () => {});
  });
  const host = await listen(server);
  return { host, url: `https://${host}`, cert, caFile: join(dir, "cert") };
}
