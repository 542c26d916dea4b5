import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, globSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import react from "@vitejs/plugin-react";
import { build, type InlineConfig } from "vite";
import { writeLicenses } from "./licenses.ts";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

/** A cached index is good only for the code that made it. */
const buildId = globSync(["shared/**/*.ts", "electron/engine/**/*.ts"], { cwd: root })
  .sort()
  .reduce((hash, file) => hash.update(readFileSync(join(root, file))), createHash("sha256"))
  .digest("hex");

/** CommonJS, because a sandboxed preload must be, and because Node starts it a third sooner than a module. */
function forNode(name: string, entry: string): InlineConfig {
  const output = {
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    topLevelVar: false,
    // One character past ASCII makes V8 keep the whole source at two bytes each.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
    comments: false,
  } as const;
  return {
    root,
    configFile: false,
    logLevel: "warn",
    ssr: { noExternal: true },
    define: { BUILD_ID: JSON.stringify(buildId) },
    build: {
      ssr: true,
      target: "node22",
      outDir: join(dist, "node"),
      emptyOutDir: false,
      license: { fileName: `${name}.licenses.json` },
      rolldownOptions: { input: { [name]: entry }, external: ["electron", "better-sqlite3"], output },
    },
  };
}

const NODE_ENTRIES = {
  main: "electron/main/main.ts",
  engine: "electron/main/engine-process.ts",
  preload: "electron/preload/preload.ts",
  worker: "electron/engine/workers/worker.ts",
  jobs: "electron/engine/workers/serve-jobs.ts",
  turnscope: "electron/cli/turnscope.ts",
  commands: "electron/cli/commands.ts",
};

const DEMO_FILES = [
  "chatty/db/conversations.db",
  "chatty/logs/desktop-faults.log",
  "avocado/chat-telemetry.ndjson",
  "tallow/faults.log",
];

rmSync(dist, { recursive: true, force: true });
// Each is built apart, so that it is one file with nothing in it that it does not use.
for (const [name, entry] of Object.entries(NODE_ENTRIES)) await build(forNode(name, entry));
await build({
  root: join(root, "renderer"),
  configFile: false,
  logLevel: "warn",
  base: "./",
  plugins: [react()],
  // The content security policy allows no data: fonts.
  build: {
    outDir: join(dist, "renderer"),
    emptyOutDir: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "window.licenses.json" },
  },
});
writeLicenses(
  root,
  globSync("*/*.licenses.json", { cwd: dist }).map((list) => join(dist, list)),
);
cpSync(join(root, "electron/main/icon.png"), join(dist, "icon.png"));
chmodSync(join(dist, "node/turnscope.cjs"), 0o755);
for (const file of DEMO_FILES) cpSync(join(root, "test/fixtures", file), join(dist, "demo", basename(file)));
cpSync(join(root, "test/fixtures/chatty/workspace/.chatty"), join(dist, "demo/.chatty"), { recursive: true });
execFileSync(process.execPath, [...process.execArgv, join(root, "scripts/precompile.ts")], {
  stdio: ["ignore", "ignore", "inherit"],
});
