// Usage: healthcheck.mjs controller | worker. A worker is healthy while the controller hears its heartbeat.
import { readFileSync } from "node:fs";
import { hostname } from "node:os";

const { LOOPYARD_SERVER, LOOPYARD_TOKEN, LOOPYARD_TOKEN_FILE } = process.env;

async function get(url, headers) {
  const response = await fetch(url, { headers });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.json();
}

if (process.argv[2] === "controller") await get("http://127.0.0.1:7717/healthz");
else {
  const token = LOOPYARD_TOKEN?.trim() || readFileSync(LOOPYARD_TOKEN_FILE, "utf8").trim();
  const workers = await get(`${LOOPYARD_SERVER}/api/v1/workers`, { authorization: `Bearer ${token}` });
  if (!workers.some(({ host }) => host === hostname())) throw new Error("The controller does not hear this worker.");
}
