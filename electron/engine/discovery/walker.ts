import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { FORMATS } from "../../../shared/formats/index.ts";
import type { FolderPlace, Machine, Place } from "../../../shared/formats/places.ts";
import { ifReadable, statsOf } from "../sources/bytes.ts";

/** A file that may be a source. */
export interface Candidate {
  path: string;
  /** Where it was expected, if it was. */
  place?: Place;
  /** Neither its place nor its name speaks for it, so it is listed only if a format is sure of it. */
  isDoubtful?: boolean;
}

export function placesOnThisMachine(): Place[] {
  const machine: Machine = {
    platform: process.platform,
    home: homedir(),
    workingFolder: process.cwd(),
    environment: process.env,
    read: (path) => ifReadable(() => readFileSync(path, "utf8")) ?? "",
  };
  return FORMATS.flatMap((format) => format.places?.(machine) ?? []);
}

interface Contents {
  modifiedAt: number;
  files: Candidate[];
  folders: string[];
}

/** Finds the files in places, and reads a folder again only once it has changed. */
export class Walker {
  readonly #contents = new Map<string, Contents>();

  /** A folder can change without its time showing it, so now and then all are read anew. */
  forget(): void {
    this.#contents.clear();
  }

  *walk(places: readonly Place[]): Generator<Candidate> {
    const seen = new Set<string>();
    for (const place of places) {
      const path = resolve("file" in place ? place.file : place.folder);
      // Two places are one where a variable names the default, or a link leads to it.
      const identity = ifReadable(() => realpathSync.native(path));
      if (identity === undefined || seen.has(identity)) continue;
      seen.add(identity);
      if ("file" in place) yield { path, place };
      else yield* this.#within(path, place, place.depth);
    }
  }

  *#within(folder: string, place: FolderPlace, depth: number): Generator<Candidate> {
    const stats = statsOf(folder);
    if (!stats?.isDirectory()) return;
    let contents = this.#contents.get(folder);
    if (contents?.modifiedAt !== stats.mtimeMs) {
      contents = { modifiedAt: stats.mtimeMs, files: [], folders: [] };
      for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        const path = join(folder, entry.name);
        if (!entry.isDirectory() && place.names.test(entry.name)) contents.files.push({ path, place });
        else if (!entry.isFile()) contents.folders.push(path);
      }
      this.#contents.set(folder, contents);
    }
    yield* contents.files;
    if (depth > 0) for (const below of contents.folders) yield* this.#within(below, place, depth - 1);
  }
}
