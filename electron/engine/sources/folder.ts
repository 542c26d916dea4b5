import { basename, dirname, join } from "node:path";
import type { Format, LogFormat } from "../../../shared/formats/format.ts";
import { LOG_FORMATS } from "../../../shared/formats/index.ts";
import { InputError } from "../../../shared/model/limits.ts";
import { Listing } from "./listing.ts";
import { changedAt, type Members } from "./members.ts";
import { type Sniffed, sniff } from "./sniff.ts";

const FOLDER_DEPTH = 8;
/** By name only what is surely no source is left out: a folder may be a whole project. */
const NO_SOURCE =
  /(?:\.(?:md|html?|css|[cm]?[jt]sx?|py|rs|go|map|lock|png|jpe?g|gif|svg|pdf|zip)|-wal|-shm|-journal)$/i;
export const LOG_NAME = /\.(?:log|out|err|txt|jsonl|ndjson)(?:[.-]|$)/i;
/** What logrotate and its like add to a name: a number or a date, and then a packer's extension. */
const ROTATION = /(?:\.\d{1,4}|[.-]\d{4}-?\d\d-?\d\d(?:[T_-][\d.:-]+)?)?(?:\.gz|\.zst)?$/;
const FIRST_TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?/;

/** The files in a folder that may be sources, without those that open with another. */
export function filesIn(folder: string): string[] {
  const isCompanion = (path: string): boolean =>
    LOG_FORMATS.some(({ companions }) => companions?.folder && companions.name.test(basename(path)));
  return new Listing(folder, FOLDER_DEPTH).newFiles().filter((path) => !NO_SOURCE.test(path) && !isCompanion(path));
}

/** The name that a file had before it was rotated. */
function strandOf(path: string): string {
  return join(dirname(path), basename(path).replace(ROTATION, ""));
}

interface Found extends Omit<Sniffed, "head"> {
  path: string;
  began: number;
}

/** A folder as one source: all its files of one format, oldest first. */
export class FolderMembers implements Members {
  readonly folder: string;
  readonly #listing: Listing;
  #found: Found[] = [];
  /** Files too young to tell by, and when they had last changed. */
  readonly #undecided = new Map<string, number>();
  readonly #strands = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
    this.#listing = new Listing(folder, FOLDER_DEPTH);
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
    // A file that is rotated while it is followed shows up under a new name, and its lines are here already.
    const fresh = [...Map.groupBy(ours, ({ path }) => strandOf(path))].filter(([name]) => !this.#strands.has(name));
    for (const [name] of fresh) this.#strands.add(name);
    return fresh.map(([name, found]) =>
      found.map(({ path }) => path).sort((a, b) => Number(a === name) - Number(b === name)),
    );
  }

  async #look(): Promise<void> {
    const changed = [...this.#undecided].flatMap(([path, before]) => (changedAt(path) === before ? [] : [path]));
    for (const path of [...changed, ...this.#listing.newFiles().filter((file) => !NO_SOURCE.test(file))]) {
      const stamp = changedAt(path);
      const sniffed = await sniff(path);
      this.#undecided.delete(path);
      if (LOG_NAME.test(path) && !sniffed?.isConfident && !this.#strands.has(strandOf(path)))
        this.#undecided.set(path, stamp);
      if (!sniffed || !(sniffed.isConfident || LOG_NAME.test(path))) continue;
      const { format, isConfident, head } = sniffed;
      this.#found.push({ path, format, isConfident, began: Date.parse(FIRST_TIME.exec(head)?.[0] ?? "") || stamp });
    }
  }
}
