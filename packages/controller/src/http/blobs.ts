import { createReadStream } from "node:fs";
import { BlobId, NotFoundError } from "@loopyard/core";
import { z } from "zod";
import type { Context } from "../context.ts";
import type { App } from "./app.ts";

const BLOB = "/api/v1/blobs/:blob";
const params = z.object({ blob: BlobId });

export function blobRoutes(app: App, { blobs }: Context): void {
  app.addContentTypeParser("application/x-tar", (_request, _body, done) => done(null));

  app.put(
    BLOB,
    { schema: { summary: "Upload a folder that a run's spec names, as a tar of at most 1 GB", params } },
    async (request) => {
      await blobs.put(request.params.blob, request.raw);
      return {};
    },
  );
  app.get(BLOB, { schema: { summary: "Fetch an uploaded folder", params } }, (request, reply) => {
    const { blob } = request.params;
    if (!blobs.has(blob)) throw new NotFoundError(`There is no blob ${blob}.`);
    return reply.type("application/x-tar").send(request.method === "HEAD" ? "" : createReadStream(blobs.pathOf(blob)));
  });
}
