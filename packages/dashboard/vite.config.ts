import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { defineConfig, type Plugin } from "vite";

/** The published package has no node_modules, so Bull Board's files ship with the dashboard's, less their web font. */
function bullBoard(): Plugin {
  return {
    name: "bull-board",
    writeBundle({ dir = "dist" }): void {
      const from = join(dirname(createRequire(import.meta.url).resolve("@bull-board/ui/package.json")), "dist");
      const to = join(dir, "bull-board", "dist");
      cpSync(from, to, { recursive: true });
      const page = join(to, "index.ejs");
      writeFileSync(page, readFileSync(page, "utf8").replace(/<link href="https:[^>]*>/g, ""));
    },
  };
}

export default defineConfig({
  plugins: [bullBoard()],
  logLevel: "warn",
  // Older targets would have light-dark() rewritten.
  build: { cssTarget: ["chrome123", "firefox120", "safari17.5"] },
});
