// What a browser is sent: the dashboard at each of its views' URLs, and Bull Board.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MissingError } from "@loopyard/core";
import type { FastifyInstance } from "fastify";
import type { Context } from "../context.ts";
import type { App } from "./app.ts";
import { contentPolicy } from "./guard.ts";

/** Only GET is passed on, so Bull Board can change nothing whatever its own settings say. */
export function pageRoutes(app: App, { state }: Context, assetsDir: string): void {
  const root = join(assetsDir, "dist", "dashboard");
  let staticServer: Promise<FastifyInstance> | undefined;

  for (const path of ["/", "/runs", "/runs/*", "/assets/*", "/queues", "/queues/*"]) {
    app.get(path, { schema: { hide: true } }, async ({ url }, reply) => {
      if (!existsSync(root)) throw new MissingError("The dashboard is not built. Run: node scripts/build.mjs");
      // Every command waits for a controller to start, and few open a page.
      staticServer ??= import("./static-files.ts").then(({ buildStaticServer }) =>
        buildStaticServer(root, state.queues.all()),
      );
      const { statusCode, headers, rawPayload } = await (await staticServer).inject({ url });
      // Bull Board finds its files through a <base> element.
      if (path.startsWith("/queues")) reply.header("content-security-policy", contentPolicy({ "base-uri": "'self'" }));
      // An asset's name holds a hash of its content.
      if (path === "/assets/*" && statusCode === 200) reply.header("cache-control", "private, max-age=31536000");
      return reply.status(statusCode).header("content-type", headers["content-type"]).send(rawPayload);
    });
  }
}
