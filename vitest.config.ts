import { defineConfig } from "vitest/config";

export default defineConfig({
  oxc: { target: "node20" },
  test: {
    include: ["packages/*/{src,test}/**/*.test.{ts,tsx}", "test/**/*.test.ts"],
    // Timeouts only catch hangs: speed is measured by scripts/bench.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
