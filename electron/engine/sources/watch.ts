import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";

const POLL_MS = 250;

/**
 * Calls back when a file, or a side file of its name, may have changed. The system's notices make that prompt, and
 * polling makes it sure: notices are not sent for every file system, nor for every append.
 */
export function watchFile(path: string, onHint: () => void): () => void {
  const timer = setInterval(onHint, POLL_MS);
  let watcher: FSWatcher | undefined;
  try {
    watcher = watch(dirname(path), (_event, name) => {
      if (name === null || name.startsWith(basename(path))) onHint();
    });
    watcher.on("error", () => watcher?.close());
  } catch {
    // The folder does not exist yet or cannot be watched, which leaves the polling.
  }
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}

const SERVER_POLL_MS = 500;

export function watchServer(onHint: () => void): () => void {
  const timer = setInterval(onHint, SERVER_POLL_MS);
  return () => clearInterval(timer);
}
