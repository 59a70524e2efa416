// A company's network on loopback: its CA, its proxy and its registries, each a real server.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { onTestFinished } from "vitest";
import { type HttpRequest, send } from "../../packages/network/src/index.ts";
import { ensureImageRegistry, ensureSquid, ensureVerdaccio } from "../../scripts/setup/company.mjs";
import { Process, writeFiles } from "../support/index.ts";
import { listen } from "../support/listen.ts";

const NOBODY = 65534;
const NAMES = ["model", "web", "git", "hooks", "forbidden", "intranet"].map((name) => `${name}.example.test`);

/** Makes Loopyard's machine one whose DNS knows no outside name, and keeps the tests' names from the real one. */
const CLOSED_DNS = `const dns = require("node:dns/promises");
const { lookup } = dns;
dns.lookup = async (name, options) => {
  if (name === "intranet.example.test") return [{ address: "127.0.0.1", family: 4 }];
  if (name.endsWith(".test")) throw Object.assign(new Error("not found"), { code: "ENOTFOUND" });
  return lookup(name, options);
};
require("node:module").syncBuiltinESMExports();`;

export class Company {
  /** Not in the suite's own folder, which the user that Squid runs as cannot enter. */
  readonly dir = mkdtempSync("/tmp/loopyard-company-");
  /** The CA that signed every server's certificate. */
  readonly caFile = join(this.dir, "ca.pem");
  private readonly servers: Process[] = [];

  constructor() {
    onTestFinished(async () => {
      await Promise.all(this.servers.map((server) => server.kill("SIGTERM")));
      rmSync(this.dir, { recursive: true, force: true });
    });
    chmodSync(this.dir, 0o777);
    this.makeCertificate("ca");
    const names = [...NAMES.map((name) => `DNS:${name}`), "IP:127.0.0.1"];
    this.makeCertificate(
      "server",
      `-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=${names}`,
    );
  }

  /** HTTPS in front of an HTTP server. Returns its port. */
  async secure(target: string) {
    const [key, cert] = ["server.key", "server.pem"].map((name) => readFileSync(join(this.dir, name)));
    const server = tls.createServer({ key, cert }, (socket) => {
      pipeline(socket, connect(Number(new URL(target).port), "127.0.0.1"), socket, () => {});
    });
    return Number((await listen(server)).split(":")[1]);
  }

  async request(url: string, request: HttpRequest) {
    const reply = await send(url, { ...request, env: { NODE_EXTRA_CA_CERTS: this.caFile }, connectMs: 120_000 });
    const body = await text(reply);
    if (reply.statusCode >= 300) throw new Error(`${url} answered ${reply.statusCode}: ${body}`);
    return { headers: reply.headers, body };
  }

  /** Squid, which wants a password, alone knows the names under example.test, and signs each anew with a CA of its own. */
  async startProxy(user: string, password: string) {
    const { dir } = this;
    const [program, port] = await Promise.all([ensureSquid(), freePort()]);
    this.makeCertificate("proxy");
    writeFiles(dir, {
      hosts: `127.0.0.1 ${NAMES.join(" ")}\n`,
      passwords: `${user}:${execFileSync("openssl", ["passwd", "-apr1", password])}`,
      "closed-dns.cjs": CLOSED_DNS,
      "squid.conf": `
        http_port 127.0.0.1:${port} ssl-bump tls-cert=${dir}/proxy.pem tls-key=${dir}/proxy.key
        sslcrtd_program /usr/lib/squid/security_file_certgen
        sslcrtd_children 1 startup=1
        ssl_bump stare all
        ssl_bump bump all
        tls_outgoing_options cafile=${this.caFile}
        auth_param basic program /usr/lib/squid/basic_ncsa_auth ${dir}/passwords
        acl known proxy_auth REQUIRED
        acl allowed dstdomain -n ${NAMES.filter((name) => !name.startsWith("forbidden")).join(" ")}
        http_access deny !known
        http_access allow allowed
        hosts_file ${dir}/hosts
        dns_nameservers 127.0.0.1
        visible_hostname proxy.example.test
        access_log stdio:${dir}/access.log
        cache_log ${dir}/cache.log
        cache deny all
        pid_filename none
        pinger_enable off
        shutdown_lifetime 0 seconds\n`,
    });
    const service = basename(dir).replace(/\W/g, "");
    const args = ["-N", "-d1", "-n", service, "-f", "squid.conf"];
    const squid = this.start(program, args, { uid: NOBODY, gid: NOBODY });
    await squid.untilOutput(/Accepting .*HTTP/);
    return {
      url: (secret = password) => `http://${user}:${encodeURIComponent(secret)}@127.0.0.1:${port}`,
      caFile: join(dir, "proxy.pem"),
      nodeOptions: `--require ${dir}/closed-dns.cjs`,
      /** Ends it, and returns each request as `METHOD URL`. */
      async stop() {
        await squid.kill("SIGTERM");
        const lines = readFileSync(join(dir, "access.log"), "utf8").trim().split("\n");
        return lines.map((line) => line.split(/\s+/).slice(5, 7).join(" "));
      },
    };
  }

  /** Verdaccio, where only a user may read, and a token of one who may publish too. */
  async startNpmRegistry() {
    const [program, port] = await Promise.all([ensureVerdaccio(), freePort()]);
    const config = {
      storage: "./npm",
      listen: `https://127.0.0.1:${port}`,
      https: { key: "server.key", cert: "server.pem", ca: "ca.pem" },
      auth: { htpasswd: { file: "./npm-users" } },
      packages: { "**": { access: "$authenticated", publish: "$authenticated" } },
      web: { enable: false },
      log: { type: "stdout", format: "json", level: "info" },
    };
    writeFiles(this.dir, { "verdaccio.yaml": JSON.stringify(config) });
    await this.start(process.execPath, [program, "-c", "verdaccio.yaml"]).untilOutput(/http address/);
    const { body } = await this.request(`${config.listen}/-/user/org.couchdb.user:me`, {
      method: "PUT",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ name: "me", password: "a-password" }),
    });
    return { host: `127.0.0.1:${port}`, token: JSON.parse(body).token as string };
  }

  /** Docker's registry, for the user `me` with the password `image-password`. */
  async startImageRegistry() {
    const program = await ensureImageRegistry();
    const config = {
      version: 0.1,
      storage: { inmemory: {} },
      http: { addr: "127.0.0.1:0", tls: { certificate: "server.pem", key: "server.key" } },
      auth: { htpasswd: { realm: "images", path: "image-users" } },
    };
    writeFiles(this.dir, {
      "registry.yaml": JSON.stringify(config),
      // It takes only bcrypt, which neither Node nor OpenSSL makes.
      "image-users": "me:$2b$04$abcdefghijklmnopqrstuu7KhtSGtcJuen6jFtQH0OGva1khHvxTK\n",
    });
    const [, host] = await this.start(program, ["serve", "registry.yaml"]).untilOutput(/listening on (127[\d.:]+)/);
    return host;
  }

  private start(program: string, args: string[], options = {}) {
    const env = { PATH: `${dirname(program)}:/usr/bin:/bin`, HOME: this.dir, TMPDIR: process.env.TMPDIR };
    const server = new Process(program, args, { cwd: this.dir, env, ...options });
    this.servers.push(server);
    return server;
  }

  private makeCertificate(name: string, more = "-addext keyUsage=keyCertSign") {
    const request = `req -x509 -newkey rsa:2048 -nodes -keyout ${name}.key -out ${name}.pem -subj /CN=${name} ${more}`;
    execFileSync("openssl", request.split(" "), { cwd: this.dir, stdio: "pipe" });
    for (const file of [`${name}.key`, `${name}.pem`]) chmodSync(join(this.dir, file), 0o644);
  }
}

/** For the servers that cannot pick one themselves. It is below the range that the kernel hands to other tests. */
async function freePort(): Promise<number> {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const server = createServer().listen(port, "127.0.0.1");
  const isFree = await once(server, "listening").catch(() => undefined);
  await new Promise((resolve) => server.close(resolve));
  return isFree ? port : freePort();
}
