import { basename } from "node:path";
import { LIVE_FILE_MS, type ListedSource, type ListingPage } from "../../../shared/discovery.ts";
import { Pace } from "../pace.ts";
import { statsOf } from "../sources/bytes.ts";
import type { Candidate } from "./walker.ts";

/** What the head of a file says of it. */
export interface Head {
  app: string;
  isConfident: boolean;
  title: string | null;
  project: string | null;
}

export interface Origin {
  /** With `isThorough`, nothing remembered is to be trusted. */
  candidates(isThorough: boolean): Iterable<Candidate>;
  /** Undefined for what is no source. */
  headOf(path: string): Promise<Head | undefined>;
}

interface Entry extends Candidate {
  modifiedAt: number;
  bytes: number;
  head?: Head | "no source";
}

/** Between thorough looks, only new files and those written within the hour are looked at. */
const THOROUGH_INTERVAL_MS = 15_000;
const RECENT_MS = 3_600_000;
/** After a look, the disk is left alone for this many times as long as it took. */
const REST_FACTOR = 50;
const MIN_REST_MS = 500;
/** How long one answer may spend reading heads for its filter, and again for its rows. */
const READING_SLICE_MS = 40;
/** A file that has grown past this has a head that will not change. */
const SETTLED_BYTES = 1 << 20;

/** A database's newest rows are in its side file. */
function measure({ path }: Candidate): Pick<Entry, "modifiedAt" | "bytes"> | undefined {
  const stats = statsOf(path);
  if (!stats?.isFile()) return undefined;
  const side = path.endsWith(".jsonl") ? undefined : statsOf(`${path}-wal`);
  return { modifiedAt: Math.max(stats.mtimeMs, side?.size ? side.mtimeMs : 0), bytes: stats.size };
}

function isSharedFile({ place }: Entry): boolean {
  return place !== undefined && "file" in place;
}

function needsHead(entry: Entry): boolean {
  return entry.head === undefined && !isSharedFile(entry);
}

/** What lies in an app's own place is listed even while it is empty. */
function isListed({ place, head, isDoubtful }: Entry): boolean {
  if (place) return true;
  return head === undefined ? !isDoubtful : head !== "no source" && (head.isConfident || !isDoubtful);
}

function rowOf({ path, place, head, modifiedAt, bytes }: Entry): ListedSource {
  const known = head === "no source" ? undefined : head;
  return {
    path,
    name: basename(path),
    app: place?.app ?? known?.app ?? "",
    title: known?.title ?? null,
    project: known?.project ?? (place && "file" in place ? place.project : undefined) ?? null,
    modifiedAt,
    bytes,
    isLive: Math.abs(Date.now() - modifiedAt) < LIVE_FILE_MS,
  };
}

/** The sources in some places, newest first. A file's head is read only when it is shown or a filter or a doubt needs it. */
export class Listing {
  readonly #origin: Origin;
  #byPath = new Map<string, Entry>();
  #entries: Entry[] = [];
  #looking: Promise<void> | undefined;
  #restUntil = 0;
  #thoroughAfter = 0;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  async has(path: string): Promise<boolean> {
    const entry = this.#byPath.get(path);
    if (entry?.isDoubtful) await this.#readHead(entry);
    return entry !== undefined && isListed(entry);
  }

  /** Looks at the disk, if that is due. */
  async update(): Promise<void> {
    if (performance.now() >= this.#restUntil) await this.#lookOnce(performance.now() >= this.#thoroughAfter);
    else await this.#looking;
  }

  /** Looks at every file now. */
  async refresh(): Promise<void> {
    await this.#looking;
    await this.#lookOnce(true);
  }

  async page(filter: string, start: number, count: number): Promise<ListingPage> {
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const { matches, unread } = await this.#matching(words);
    // Rows come at once, and their titles as there is time.
    const stopAt = performance.now() + READING_SLICE_MS;
    for (const entry of matches.slice(start, start + count))
      if (performance.now() < stopAt) await this.#readHead(entry);
    const listed = matches.filter(isListed);
    const shown = listed.slice(start, start + count);
    return {
      total: listed.length,
      start,
      items: shown.map(rowOf),
      all: this.#entries.filter(isListed).length,
      unread,
      isComplete: unread === 0 && !shown.some(needsHead),
    };
  }

  async #matching(words: string[]): Promise<{ matches: Entry[]; unread: number }> {
    const isMatch = (entry: Entry): boolean => {
      if (words.length === 0) return true;
      const { app, path, title, project } = rowOf(entry);
      const text = [app, path, title, project].join("\n").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const stopAt = performance.now() + READING_SLICE_MS;
    const matches: Entry[] = [];
    let unread = 0;
    for (const entry of this.#entries) {
      if (needsHead(entry) && (entry.isDoubtful || !isMatch(entry))) {
        if (performance.now() < stopAt) await this.#readHead(entry);
        else unread++;
      }
      if (isListed(entry) && isMatch(entry)) matches.push(entry);
    }
    return { matches, unread };
  }

  async #readHead(entry: Entry): Promise<void> {
    if (!needsHead(entry)) return;
    entry.head = (await this.#origin.headOf(entry.path).catch(() => undefined)) ?? "no source";
  }

  #lookOnce(isThorough: boolean): Promise<void> {
    this.#looking ??= this.#look(isThorough).finally(() => {
      this.#looking = undefined;
    });
    return this.#looking;
  }

  async #look(isThorough: boolean): Promise<void> {
    const startedAt = performance.now();
    const recentSince = Date.now() - RECENT_MS;
    const found = new Map<string, Entry>();
    const pace = new Pace();
    for (const candidate of this.#origin.candidates(isThorough)) {
      if (found.has(candidate.path)) continue;
      const known = this.#byPath.get(candidate.path);
      const isAtRest = known && !isThorough && known.modifiedAt < recentSince && !isSharedFile(known);
      const entry = isAtRest ? known : this.#measured(candidate, known);
      if (entry) found.set(entry.path, entry);
      if (!isAtRest && pace.isPauseDue) await pace.pause();
    }
    this.#byPath = found;
    this.#entries = [...found.values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
    const now = performance.now();
    const restUntil = now + Math.max(MIN_REST_MS, (now - startedAt) * REST_FACTOR);
    this.#restUntil = isThorough ? now + MIN_REST_MS : restUntil;
    if (isThorough) this.#thoroughAfter = Math.max(now + THOROUGH_INTERVAL_MS, restUntil);
  }

  #measured(candidate: Candidate, known: Entry | undefined): Entry | undefined {
    const measures = measure(candidate);
    if (!measures) return undefined;
    if (known?.modifiedAt === measures.modifiedAt && known.bytes === measures.bytes) return known;
    const isSettled = known && known.bytes >= SETTLED_BYTES && measures.bytes >= known.bytes;
    return { ...candidate, ...measures, head: isSettled ? known.head : undefined };
  }
}
