import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { statsOf } from "./bytes.ts";

const POLL_MS = 250;
const MAX_POLL_MS = 15_000;
/** An idle source rests this many times as long as a look takes, so that thousands of files cost under 1% of a core. */
const REST_FACTOR = 150;
const SERVER_POLL_MS = 500;

/** Resolves to whether it found nothing to do. */
type Look = () => Promise<boolean>;

function poll(look: Look): () => void {
  let isStopped = false;
  let lastCost = 0;
  let timer = setTimeout(async function again() {
    const began = performance.now();
    const cost = (await look()) ? performance.now() - began : 0;
    // One slow look may be the machine's doing.
    const rest = Math.min(Math.min(cost, lastCost) * REST_FACTOR, MAX_POLL_MS);
    lastCost = cost;
    if (!isStopped) timer = setTimeout(again, Math.max(POLL_MS, rest));
  }, POLL_MS);
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

function noticesFrom(folder: string, prefix: string, look: Look): FSWatcher | undefined {
  try {
    const watcher = watch(folder, (_event, name) => {
      if (name === null || name.startsWith(prefix)) void look();
    });
    return watcher.on("error", () => watcher.close());
  } catch {
    // The folder does not exist yet or cannot be watched, which leaves the polling.
    return undefined;
  }
}

/**
 * Looks when a file, a side file of its name, or a file in a folder may have changed. The system's notices make that
 * prompt, and polling makes it sure: notices are not sent for every file system, nor for every append.
 */
export function watchFile(path: string, look: Look): () => void {
  const stopPolling = poll(look);
  const stats = statsOf(path);
  const isWatchedItself = stats?.isDirectory() || stats?.nlink === 0;
  const watcher = isWatchedItself ? noticesFrom(path, "", look) : noticesFrom(dirname(path), basename(path), look);
  return () => {
    stopPolling();
    watcher?.close();
  };
}

export function watchServer(look: Look): () => void {
  const timer = setInterval(look, SERVER_POLL_MS);
  return () => clearInterval(timer);
}
