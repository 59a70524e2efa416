// The images that the tests of services run. Each is made when a test first asks for it.
import { hasImage } from "./engine-api.mjs";
import { ensureOfficialOrStandIn, ensureRedisImage } from "./images.mjs";
import { ensure } from "./lock.mjs";
import { buildImage } from "./stand-in.mjs";

const REDIS_SERVICE_IMAGE = "loopyard/test:redis-service";

export function ensurePostgresImage(host) {
  return ensureOfficialOrStandIn(host, "postgres:17", "postgres");
}

export async function ensureRedisServiceImage(host) {
  await ensure(
    `the Redis service's image of ${host}`,
    () => hasImage(host, REDIS_SERVICE_IMAGE),
    async () => {
      const base = await ensureRedisImage(host);
      await buildImage(host, { tag: REDIS_SERVICE_IMAGE, recipe: "test-redis-service.Dockerfile", base });
    },
  );
  return REDIS_SERVICE_IMAGE;
}
