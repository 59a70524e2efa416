// Stands between a build and the machine's proxy, and adds the proxy's password, which the build is never given.
// It reads one line of settings, prints the port that it serves on, and exits when its input closes.
const http = require("node:http");
const net = require("node:net");
const { createInterface } = require("node:readline");
const { pipeline } = require("node:stream");
const tls = require("node:tls");

const input = createInterface({ input: process.stdin }).on("close", () => process.exit(0));

input.once("line", (line) => {
  // `proxies` is keyed by the header that a request must carry, which is made up for this build.
  const { proxies, authorities } = JSON.parse(line);
  const byHeader = new Map(Object.entries(proxies));

  function passOn({ method, url, headers }) {
    const proxy = byHeader.get(headers["proxy-authorization"]);
    if (!proxy) return undefined;
    const { host, port, secure } = proxy;
    const { "proxy-authorization": _, ...others } = headers;
    const createConnection = () =>
      secure
        ? tls.connect({
            host,
            port,
            servername: net.isIP(host) ? "" : host,
            ca: [...tls.rootCertificates, ...authorities],
          })
        : net.connect({ host, port });
    return http.request({ method, path: url, headers: { ...others, ...proxy.headers }, createConnection });
  }

  // Some clients, git among them, send a password only once they are asked for it.
  const challenge = 'Basic realm="loopyard"';
  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    // A proxy may quote the request, with its password, in the answer to TRACE or on the page of an error.
    if (request.method === "TRACE") return response.writeHead(405).end();
    const outgoing = passOn(request);
    if (!outgoing) return response.writeHead(407, { "proxy-authenticate": challenge }).end();
    outgoing.on("response", (reply) => {
      const { statusCode, headers } = reply;
      if (statusCode < 400) return pipeline(reply, response.writeHead(statusCode, headers), () => {});
      reply.resume();
      // Maven and others send a host's password only once it has asked for one.
      const { "www-authenticate": asked } = headers;
      response.writeHead(statusCode, asked && { "www-authenticate": asked }).end();
    });
    outgoing.on("error", ({ code }) => (response.headersSent ? response.destroy() : response.writeHead(502).end(code)));
    request.pipe(outgoing);
  });
  server.on("connect", (request, client, head) => {
    const refuse = (status, more = "") =>
      client.end(
        `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n${more}connection: close\r\ncontent-length: 0\r\n\r\n`,
      );
    client.on("error", () => {});
    const outgoing = passOn(request);
    if (!outgoing) return refuse(407, `proxy-authenticate: ${challenge}\r\n`);
    outgoing.on("error", () => refuse(502));
    outgoing.end().on("connect", ({ statusCode }, socket, early) => {
      if (statusCode >= 300) {
        socket.destroy();
        return refuse(statusCode);
      }
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.unshift(head);
      socket.unshift(early);
      pipeline(client, socket, client, () => {});
    });
  });
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
});
