import { readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const MAX_CACHE_BYTES = 4 * 2 ** 30;
const MAX_UNUSED_MS = 30 * 86_400_000;
/** An entry that is still being written after this long was left by a process that was killed. */
const MAX_WRITING_MS = 600_000;
export const WRITING = ".writing";

export function cacheFolder({ TURNSCOPE_HOME, XDG_CACHE_HOME, LOCALAPPDATA }: NodeJS.ProcessEnv = process.env): string {
  if (TURNSCOPE_HOME) return resolve(TURNSCOPE_HOME, "indexes");
  if (process.platform === "darwin") return join(homedir(), "Library/Caches/Turnscope/indexes");
  if (process.platform === "win32") return join(LOCALAPPDATA || homedir(), "Turnscope/indexes");
  return join(XDG_CACHE_HOME || join(homedir(), ".cache"), "turnscope/indexes");
}

/** Undefined for what is no entry, or is being replaced by another process. */
function measure(path: string): { path: string; size: number; mtimeMs: number } | undefined {
  try {
    const size = readdirSync(path).reduce((sum, name) => sum + statSync(join(path, name)).size, 0);
    return { path, size, mtimeMs: statSync(path).mtimeMs };
  } catch {
    return undefined;
  }
}

/** Removes what was used longest ago, until the rest is within the limit. */
export function trim(folder: string, limit: number): void {
  const entries = readdirSync(folder)
    .filter((name) => /^[\da-f]+\.entry/.test(name))
    .flatMap((name) => measure(join(folder, name)) ?? []);
  let total = 0;
  for (const { path, size, mtimeMs } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    const isStale = Date.now() - mtimeMs > (path.endsWith(WRITING) ? MAX_WRITING_MS : MAX_UNUSED_MS);
    if (isStale || total + size > limit) rmSync(path, { recursive: true, force: true });
    else total += size;
  }
}
