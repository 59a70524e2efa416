/** The default image, and the one from which Loopyard takes Node. */
export function baseImage(): string {
  return process.env.LOOPYARD_BASE_IMAGE || "node:20-bookworm";
}
