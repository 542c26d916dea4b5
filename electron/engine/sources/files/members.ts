import { basename, dirname, join } from "node:path";
import type { Companions, LogFormat } from "../../../../shared/formats/format.ts";
import { ifReadable, readHead, statsOf } from "../bytes.ts";
import { FolderScan } from "./folder-scan.ts";

/** Which files a source is made of. */
export interface Members {
  /** The file that the user named, unless it was a folder. */
  readonly named?: string;
  /** The files that were rotated away from that one and are read before it, oldest first. */
  readonly earlier?: string[];
  /** What the names of the others count from. */
  readonly folder: string;
  /** Set where only the head of a file is wanted. */
  readonly byteLimit?: number;
  /** Those that were not found before, in reading order. Each comes after the files that were rotated away from it. */
  findMore(format: LogFormat): Promise<string[][]>;
}

const HEAD_BYTES = 64 * 1024;
const COMPANION_DEPTH = 4;

/** A neighbour that cannot be read counts as a whole line that names no owner. */
function headOf(path: string): string {
  return ifReadable(() => readHead(path, HEAD_BYTES).toString()) ?? "\n";
}

/** One file, and those that its format says belong to it. */
export class FileMembers implements Members {
  readonly named: string;
  readonly earlier: string[];
  readonly folder: string;
  #inside: FolderScan | undefined;
  #beside: FolderScan | undefined;
  /** Neighbours whose first line is not written yet. */
  #undecided: string[] = [];
  /** The conversations of the neighbours that belong, whose own sub-agents belong too. */
  readonly #descendants = new Set<string>();
  /** The other neighbours, by the owner that they name, which may yet turn out to belong. */
  readonly #strangers = new Map<string, string[]>();

  constructor(path: string, earlier: string[] = []) {
    this.earlier = earlier;
    this.named = path;
    this.folder = dirname(path);
  }

  async findMore({ companions }: LogFormat): Promise<string[][]> {
    if (!companions) return [];
    const stem = basename(this.named).replace(/\.\w+(?:\.gz|\.zst)?$/, "");
    const isCandidate = (path: string): boolean => path !== this.named && companions.name.test(basename(path));
    this.#inside ??= companions.folder && new FolderScan(join(this.folder, companions.folder(stem)), COMPANION_DEPTH);
    this.#beside ??= new FolderScan(this.folder, 0);
    for (const later of companions.laterFolders?.(this.folder, statsOf(this.named)?.mtimeMs ?? 0) ?? [])
      this.#beside.include(later);
    const neighbours = [...this.#undecided, ...this.#beside.newFiles().filter(isCandidate)];
    const found = [...(this.#inside?.newFiles().filter(isCandidate) ?? []), ...this.#ours(neighbours, companions)];
    return found.sort().map((path) => [path]);
  }

  #ours(neighbours: string[], { idOf, ownerOf }: Companions): string[] {
    const id = neighbours.length > 0 ? idOf(headOf(this.named)) : undefined;
    this.#undecided = [];
    if (id === undefined) return [];
    const ours: string[] = [];
    for (const path of neighbours) {
      const head = headOf(path);
      const owner = ownerOf(head);
      if (owner === undefined) {
        if (head.length < HEAD_BYTES / 2 && !head.includes("\n")) this.#undecided.push(path);
      } else if (owner === id || this.#descendants.has(owner)) ours.push(path);
      else if (!this.#strangers.get(owner)?.push(path)) this.#strangers.set(owner, [path]);
    }
    // The list grows as it is walked.
    for (const path of ours) {
      const own = idOf(headOf(path));
      if (own === undefined) continue;
      this.#descendants.add(own);
      ours.push(...(this.#strangers.get(own) ?? []));
      this.#strangers.delete(own);
    }
    return ours;
  }
}
