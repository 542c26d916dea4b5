import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/node/turnscope.cjs");

export function fixture(path: string) {
  return join(ROOT, "test/fixtures", path);
}

let base: string | undefined;

/** A new folder, removed when the process ends. */
export function scratchFolder() {
  if (!base) {
    const made = mkdtempSync(join(process.env.TURNSCOPE_TEST_FOLDER ?? tmpdir(), "test-"));
    process.on("exit", () => rmSync(made, { recursive: true, force: true }));
    base = made;
  }
  return mkdtempSync(join(base, "case-"));
}

export function scratchFile(name = "app.log") {
  return join(scratchFolder(), name);
}

/** Opening a database in place could add side files to the fixtures. */
export function copyOf(path: string) {
  const copy = scratchFile(basename(path));
  cpSync(fixture(path), copy, { recursive: true });
  return copy;
}

/** Keeps the program away from the settings and logs of whoever runs the tests. */
export function isolatedEnv(home = scratchFolder()) {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return {
    ...env,
    HOME: home,
    TURNSCOPE_HOME: join(home, "turnscope"),
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "data"),
    XDG_CACHE_HOME: join(home, "cache"),
    TMPDIR: home,
    USERPROFILE: home,
    APPDATA: join(home, "config"),
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    PI_CODING_AGENT_DIR: join(home, ".pi/agent"),
    PI_CODING_AGENT_SESSION_DIR: join(home, ".pi/agent/sessions"),
    TALLOW_HOME: join(home, ".tallow"),
    TALLOW_CODING_AGENT_DIR: join(home, ".tallow"),
    CHAT_TELEMETRY_FILE: join(home, "chat-telemetry.ndjson"),
  } as Record<string, string>;
}
