import { chmodSync, cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import react from "@vitejs/plugin-react";
import { build, type InlineConfig } from "vite";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

function forNode(input: Record<string, string>, format: "es" | "cjs"): InlineConfig {
  const output = {
    format,
    entryFileNames: format === "es" ? "[name].js" : "[name].cjs",
    chunkFileNames: "[name]-[hash].js",
    topLevelVar: false,
  };
  return {
    root,
    configFile: false,
    logLevel: "warn",
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: "node22",
      outDir: join(dist, "node"),
      emptyOutDir: false,
      rolldownOptions: { input, external: ["electron", "better-sqlite3"], output },
    },
  };
}

const DEMO_FILES = [
  "chatty/db/conversations.db",
  "chatty/logs/desktop-faults.log",
  "avocado/chat-telemetry.ndjson",
  "tallow/faults.log",
];

rmSync(dist, { recursive: true, force: true });
await build(
  forNode(
    {
      main: "electron/main/main.ts",
      engine: "electron/main/engine-process.ts",
      turnscope: "electron/cli/turnscope.ts",
    },
    "es",
  ),
);
// Built apart, so that a thread loads one file and nothing that it does not use.
await build(forNode({ worker: "electron/engine/workers/worker.ts" }, "es"));
// A sandboxed preload must be a single CommonJS file.
await build(forNode({ preload: "electron/preload/preload.ts" }, "cjs"));
await build({
  root: join(root, "renderer"),
  configFile: false,
  logLevel: "warn",
  base: "./",
  plugins: [react()],
  // The content security policy allows no data: fonts.
  build: { outDir: join(dist, "renderer"), emptyOutDir: false, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});
chmodSync(join(dist, "node/turnscope.js"), 0o755);
for (const file of DEMO_FILES) cpSync(join(root, "test/fixtures", file), join(dist, "demo", basename(file)));
cpSync(join(root, "test/fixtures/chatty/workspace/.chatty"), join(dist, "demo/.chatty"), { recursive: true });
