import { basename } from "node:path";
import type { Format, LogFormat } from "../../../../shared/formats/format.ts";
import { LOG_FORMATS } from "../../../../shared/formats/index.ts";
import { InputError } from "../../../../shared/model/limits.ts";
import { statsOf } from "../bytes.ts";
import { FolderScan } from "./folder-scan.ts";
import type { Members } from "./members.ts";
import { nameBeforeRotation, PACKED, rotatedSiblings } from "./rotation.ts";
import { type Sniffed, sniff } from "./sniff.ts";

const FOLDER_DEPTH = 8;
/** By name only what is surely no source is left out: a folder may be a whole project. */
const NO_SOURCE =
  /(?:\.(?:md|html?|css|[cm]?[jt]sx?|py|rs|go|map|lock|png|jpe?g|gif|svg|pdf|zip)|-wal|-shm|-journal)$/i;
export const LOG_NAME = /\.(?:log|out|err|txt|jsonl|ndjson)(?:[.-]|$)/i;
const FIRST_TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?/;

/** The files in a folder that may be sources, without those that open with another. */
export function filesIn(folder: string): string[] {
  const isCompanion = (path: string): boolean =>
    LOG_FORMATS.some(({ companions }) => companions?.folder && companions.name.test(basename(path)));
  return new FolderScan(folder, FOLDER_DEPTH).newFiles().filter((path) => !NO_SOURCE.test(path) && !isCompanion(path));
}

interface Found extends Omit<Sniffed, "head"> {
  path: string;
  began: number;
}

function foundAt(path: string, { head, ...sniffed }: Sniffed): Found {
  return { ...sniffed, path, began: Date.parse(FIRST_TIME.exec(head)?.[0] ?? "") };
}

/** A file's rotated siblings, oldest first, and the format of the newest of them all that shows one. */
export async function historyOf(path: string): Promise<{ earlier: string[]; format: LogFormat | undefined }> {
  const found: Found[] = [];
  for (const file of [...rotatedSiblings(path), path]) {
    const sniffed = await sniff(file);
    if (sniffed?.format.storage === "log") found.push(foundAt(file, sniffed));
  }
  const earlier = found.filter((one) => one.path !== path);
  // Some writers count on and not back, and copying changes a file's own time, so what it says decides.
  if (earlier.every(({ began }) => began > 0)) earlier.sort((a, b) => a.began - b.began);
  const sure = found.findLast(({ isConfident }) => isConfident) ?? found.at(-1);
  return { earlier: earlier.map((one) => one.path), format: sure?.format as LogFormat | undefined };
}

/** A folder as one source: all its files of one format, oldest first. */
export class FolderMembers implements Members {
  readonly folder: string;
  readonly #scan: FolderScan;
  #found: Found[] = [];
  /** Files too young to tell by, and when they had last changed. */
  readonly #undecided = new Map<string, number | undefined>();
  readonly #taken = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
    this.#scan = new FolderScan(folder, FOLDER_DEPTH);
  }

  /** The one format that the folder holds. Files that any format could be count only where there are no others. */
  async choose(chosen: Format | undefined): Promise<{ format: Format; files: string[] }> {
    await this.#look();
    const sure = this.#found.filter(({ isConfident }) => isConfident);
    const candidates = chosen
      ? this.#found.filter(({ format }) => format === chosen)
      : sure.length > 0
        ? sure
        : this.#found;
    const byFormat = [...Map.groupBy(candidates, ({ format }) => format)];
    if (byFormat.length === 0) throw new InputError(`this folder holds no ${chosen ? `${chosen.name} ` : ""}logs`);
    if (byFormat.length > 1) {
      const listed = byFormat.map(([{ id }, { length }]) => `${id} (${length})`).join(", ");
      throw new InputError(`this folder holds several formats: ${listed}. Name a file, or choose with --format`);
    }
    const [[format, found]] = byFormat;
    return { format, files: found.map(({ path }) => path) };
  }

  async findMore(format: LogFormat): Promise<string[][]> {
    await this.#look();
    const ours = this.#found.filter((found) => found.format === format);
    this.#found = [];
    ours.sort((a, b) => a.began - b.began || b.path.length - a.path.length);
    const byName = Map.groupBy(
      ours.map(({ path }) => path),
      nameBeforeRotation,
    );
    return [...byName].map(([name, paths]) => this.#strandOf(name, paths)).filter(({ length }) => length > 0);
  }

  /** Leaves out what is read already: a file that is rotated or packed while it is followed shows up under a new name. */
  #strandOf(name: string, paths: string[]): string[] {
    if (this.#taken.has(name)) return [];
    const isCopy = (path: string): boolean =>
      PACKED.test(path) && (this.#taken.has(path.replace(PACKED, "")) || paths.includes(path.replace(PACKED, "")));
    const strand = [
      ...paths.filter((path) => path !== name && !isCopy(path)),
      ...(this.#isLive(name, paths) ? [name] : []),
    ];
    for (const path of strand) this.#taken.add(path);
    return strand;
  }

  /** Just after a rotation the live file is empty, and so of no format. */
  #isLive(name: string, paths: string[]): boolean {
    return paths.includes(name) || statsOf(name)?.size === 0;
  }

  async #look(): Promise<void> {
    const changed = [...this.#undecided].flatMap(([path, before]) => (statsOf(path)?.ctimeMs === before ? [] : [path]));
    for (const path of [...changed, ...this.#scan.newFiles().filter((file) => !NO_SOURCE.test(file))]) {
      const stats = statsOf(path);
      const sniffed = await sniff(path);
      this.#undecided.delete(path);
      if (LOG_NAME.test(path) && !sniffed?.isConfident && !this.#taken.has(nameBeforeRotation(path)))
        this.#undecided.set(path, stats?.ctimeMs);
      if (!sniffed || !(sniffed.isConfident || LOG_NAME.test(path)) || this.#taken.has(path)) continue;
      const found = foundAt(path, sniffed);
      this.#found.push({ ...found, began: found.began || (stats?.mtimeMs ?? 0) });
    }
  }
}
