import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { CLOCK_GRAIN_MS, ifReadable, statsOf } from "../bytes.ts";

const SKIPPED_FOLDERS = new Set(["node_modules", ".git"]);
const MAX_ENTRIES = 200_000;

function isFile(entry: Dirent, path: string): boolean {
  return entry.isFile() || (entry.isSymbolicLink() && statsOf(path)?.isFile() === true);
}

/** The files in a folder and below it. Only a folder that has changed is read again, and links to folders are not followed. */
export class FolderScan {
  readonly #stamps = new Map<string, number>();
  readonly #depths = new Map<string, number>();
  readonly #seen = new Set<string>();

  constructor(folder: string, depth: number) {
    this.#depths.set(folder, depth);
  }

  /** Also the files right in this folder, whenever it exists. */
  include(folder: string): void {
    this.#depths.set(folder, 0);
  }

  /** Those that were not there at the last call. */
  newFiles(): string[] {
    const found: string[] = [];
    for (const [folder, depth] of this.#depths) {
      // This time moves with the right to read it, too.
      const stamp = statsOf(folder)?.ctimeMs ?? 0;
      if (stamp === this.#stamps.get(folder)) continue;
      if (Date.now() - stamp > CLOCK_GRAIN_MS) this.#stamps.set(folder, stamp);
      for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        const path = join(folder, entry.name);
        if (this.#seen.has(path) || this.#seen.size === MAX_ENTRIES) continue;
        this.#seen.add(path);
        if (entry.isDirectory() && depth > 0 && !SKIPPED_FOLDERS.has(entry.name)) this.#depths.set(path, depth - 1);
        else if (isFile(entry, path)) found.push(path);
      }
    }
    return found;
  }
}
