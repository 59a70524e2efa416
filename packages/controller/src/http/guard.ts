import { isIP } from "node:net";
import type { FastifyRequest } from "fastify";
import type { App } from "./app.ts";
import { matches, type Sessions } from "./sessions.ts";

interface GuardOptions {
  token: string;
  allowedHosts: string[];
}

/** Lets a page load nothing from another host, and run no script that is not one of this server's files. */
export function contentPolicy(changes: Record<string, string> = {}): string {
  const directives = {
    "default-src": "'self'",
    "img-src": "'self' data:",
    "style-src": "'self' 'unsafe-inline'",
    "frame-ancestors": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
    ...changes,
  };
  return Object.entries(directives)
    .map((directive) => directive.join(" "))
    .join("; ");
}

// A browser sends the cookie to every port of the host, so the cookie opens only the routes that the dashboard needs.
const MACHINE_ROUTES = /^\/(git|api\/v1\/(work|blobs))\//;
const DASHBOARD_ACTIONS =
  /\/(pause|resume|kill|steer|approve|pick|reject|unreject|logout|schedules\/:id|holds\/:hold)$/;

const HEADERS = {
  "content-security-policy": contentPolicy(),
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

/** Whether a person is opening the URL in a browser. */
export function wantsPage({ method, headers }: FastifyRequest): boolean {
  return method === "GET" && (headers.accept?.includes("text/html") ?? false);
}

/** Every route demands the token unless it is marked public, so a new route is closed by default. */
export function guard(app: App, { token, allowedHosts }: GuardOptions, sessions: Sessions): void {
  const known = new Set(["localhost", ...allowedHosts.map((host) => host.toLowerCase())]);
  const isKnown = (host: string): boolean => known.has(host.toLowerCase()) || isIP(host.replace(/^\[|\]$/g, "")) !== 0;

  app.addHook("preHandler", async (request) => {
    const body = request.body as { secrets?: object } | undefined;
    if (body?.secrets && !matches(bearerOf(request), token)) body.secrets = {};
  });
  app.addHook("onRequest", async (request, reply) => {
    reply.headers(HEADERS);
    if (request.routeOptions.url === "/healthz") return;
    // Against DNS rebinding: a page whose host name was pointed at this address must not pass for the dashboard.
    if (!isKnown(request.hostname)) {
      return reply.status(403).send({
        error: "This host name is not one of the server's. Add the name to LOOPYARD_ALLOWED_HOSTS on the server.",
      });
    }
    const writes = request.method !== "GET" && request.method !== "HEAD";
    if (writes && isCrossSite(request))
      return reply.status(403).send({ error: "Requests from other sites are refused." });
    if (request.routeOptions.config.public || matches(bearerOf(request), token)) return;

    const route = request.routeOptions.url ?? "";
    const forBrowsers = writes ? DASHBOARD_ACTIONS.test(route) : !MACHINE_ROUTES.test(route);
    if (forBrowsers && sessions.admits(request.cookies[sessions.cookieName])) {
      // Another site cannot add a header without a CORS preflight, and this server never allows one.
      if (!writes || request.headers["x-loopyard"] === "1") return;
      return reply
        .status(403)
        .send({ error: "With the cookie, a request that changes something needs the header x-loopyard: 1." });
    }
    if (wantsPage(request)) return reply.redirect(`/login?next=${encodeURIComponent(request.url)}`);
    return reply
      .status(401)
      .header("www-authenticate", "Bearer")
      .send({ error: "This needs the server's token: set LOOPYARD_TOKEN." });
  });
}

function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

function isCrossSite({ headers: { origin, host } }: FastifyRequest): boolean {
  return origin !== undefined && !(URL.canParse(origin) && new URL(origin).host === host);
}
