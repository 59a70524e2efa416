// Git's smart HTTP: each run's yard repo, and the copies of their branches that remote users push.
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { Name } from "@loopyard/core";
import { Repo, serveGit } from "@loopyard/git";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Context } from "../context.ts";
import { pushedSourceDir } from "../runs/source.ts";
import type { App } from "./app.ts";

const Service = z.enum(["git-upload-pack", "git-receive-pack"]);
const params = z.object({
  kind: z.enum(["runs", "sources"]),
  repo: z
    .string()
    .endsWith(".git")
    .transform((name) => name.slice(0, -4))
    .pipe(Name),
});

export function gitRoutes(app: App, { runs, home }: Context): void {
  const sources = new Map<string, Repo>();
  app.addContentTypeParser(
    Service.options.map((service) => `application/x-${service}-request`),
    (_request, _body, done) => done(null),
  );

  async function serve(
    where: z.infer<typeof params>,
    service: z.infer<typeof Service>,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const { kind, repo: id } = where;
    if (kind === "sources" && !sources.has(id)) sources.set(id, await Repo.open(pushedSourceDir(home, id)));
    const { headers, raw, method } = request;
    const { contentType, body } = await serveGit(
      (kind === "sources" && sources.get(id)) || (await runs.get(id).repo()),
      {
        service,
        advertise: method !== "POST",
        protocol: headers["git-protocol"]?.toString(),
        body: headers["content-encoding"] === "gzip" ? pipeline(raw, createGunzip(), () => {}) : raw,
        // Only the controller moves a yard repo's refs.
        mayPush: (ref) => kind === "sources" && /^refs\/(heads|tags|submodules|lfs)\//.test(ref),
      },
    );
    return reply.type(contentType).send(body);
  }

  app.get(
    "/git/:kind/:repo/info/refs",
    { schema: { hide: true, params, querystring: z.object({ service: Service }) } },
    (request, reply) => serve(request.params, request.query.service, request, reply),
  );
  app.post(
    "/git/:kind/:repo/:service",
    { schema: { hide: true, params: params.extend({ service: Service }) } },
    (request, reply) => serve(request.params, request.params.service, request, reply),
  );
}
