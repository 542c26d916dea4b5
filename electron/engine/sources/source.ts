import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isUrl } from "../../../shared/model/address.ts";
import { Unavailable } from "../../../shared/model/limits.ts";
import { sentence } from "../../../shared/model/phrase.ts";
import { conversationCount } from "../../../shared/model/totals.ts";
import { DEFAULT_ZONE } from "../../../shared/model/zone.ts";
import type { SourceRequest, SourceStatus } from "../../../shared/protocol.ts";
import { maskText } from "../../../shared/secrets/mask.ts";
import { Queue } from "../queue.ts";
import { statsOf } from "./bytes.ts";
import { rotatedSiblings } from "./files/rotation.ts";
import type { Scanning } from "./indexer.ts";
import { openStore } from "./open-store.ts";
import { codeOf, reasonFor } from "./reasons.ts";
import type { Progress, Store } from "./store.ts";
import { watchFile, watchServer } from "./watch.ts";

/** Under a flood of writes, each look takes in this much time's worth. */
const MIN_LOOK_INTERVAL_MS = 5;

/** One thing that the user opened, from before its file exists until it is closed. */
export class Source {
  readonly request: SourceRequest;
  store: Store | undefined;
  /** Goes up whenever the index changes. */
  revision = 0;
  /** What was thrown when it last failed. */
  cause: unknown;
  readonly #scanning: Scanning;
  readonly #onChange: () => void;
  #phase: SourceStatus["phase"] = "indexing";
  #progress = 0;
  #error: string | null = null;
  #notice: SourceStatus["notice"] = null;
  #trouble: string | null = null;
  #changedAt: number | null = null;
  #hasBeenRead = false;
  #rotatedFiles = 0;
  /** The state of the file when reading it failed. Only another is worth a new try. */
  #failedOn: string | undefined;
  #stopping = new AbortController();
  #stopWatching: (() => void) | undefined;
  #looking: Promise<void> | undefined;
  #mustLookAgain = false;
  readonly #turns = new Queue();

  constructor(request: SourceRequest, scanning: Scanning, onChange: () => void) {
    this.request = request;
    this.#scanning = scanning;
    this.#onChange = onChange;
  }

  /** Why it failed. Unlike the whole status, this costs nothing in a source of many files. */
  get error(): string | null {
    return this.#error;
  }

  get status(): SourceStatus {
    const { id, path, name, format: chosenFormat, zone = DEFAULT_ZONE, rotated = false } = this.request;
    const { store } = this;
    const format = store?.format;
    return {
      id,
      name: name ?? (isUrl(path) ? (URL.parse(path)?.host ?? "server") : basename(path)),
      path: name !== undefined ? null : isUrl(path) ? maskText(path) : path,
      phase: this.#phase,
      progress: this.#progress,
      format: format
        ? {
            id: format.id,
            name: format.name,
            storage: format.storage,
            payloadKey: format.payloadKey ?? null,
            hasOverlay: format.overlay !== undefined,
            nouns: format.conversations?.nouns ?? null,
          }
        : null,
      isFormatChosen: chosenFormat !== undefined,
      encoding: store?.encoding ?? "UTF-8",
      zone: store?.index.hasBareTimes ? zone : null,
      rotated: { files: this.#rotatedFiles, areRead: rotated },
      events: store?.index.events.length ?? 0,
      unparsed: store?.index.unparsed ?? 0,
      conversations: store ? conversationCount(store.index) : 0,
      bytes: store?.bytes ?? 0,
      changedAt: this.#changedAt,
      error: this.#error,
      notice: this.#notice,
      trouble: this.#trouble,
      revision: this.revision,
    };
  }

  /** Resolves once all that was in the file at the time of the call is indexed, or has failed to be. */
  refresh(): Promise<void> {
    this.#mustLookAgain = true;
    this.#looking ??= this.#lookWhileAsked();
    return this.#looking;
  }

  /** Looks at the file take turns with any work that needs the index to stay as it is. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.run(work);
  }

  follow(): void {
    const { path } = this.request;
    const look = async (): Promise<boolean> => {
      const { revision } = this;
      await this.refresh();
      return revision === this.revision && this.#trouble === null;
    };
    this.#stopWatching ??= isUrl(path) ? watchServer(look) : watchFile(path, look);
    void this.refresh().then(() => this.#countRotated());
  }

  stop(): void {
    this.#stopping.abort();
    this.#enter("stopped");
  }

  resume(): void {
    this.#stopping = new AbortController();
    this.#enter("indexing");
    void this.refresh();
  }

  async close(): Promise<void> {
    this.#stopWatching?.();
    this.#stopping.abort();
    await this.#looking;
    this.store?.close();
    this.store = undefined;
  }

  async #lookWhileAsked(): Promise<void> {
    do {
      this.#mustLookAgain = false;
      await this.inTurn(() => this.#look());
      if (this.#mustLookAgain) await setTimeout(MIN_LOOK_INTERVAL_MS);
    } while (this.#mustLookAgain);
    this.#looking = undefined;
  }

  async #look(): Promise<void> {
    const { signal } = this.#stopping;
    if (signal.aborted || (this.#failedOn !== undefined && this.#failedOn === this.#fileState())) return;
    try {
      // An empty file may yet turn out to be a database.
      if (
        this.#failedOn !== undefined ||
        (this.store?.bytes === 0 && !this.#notice && statsOf(this.request.path)?.size)
      ) {
        this.store?.close();
        this.store = undefined;
      }
      this.#failedOn = undefined;
      this.store ??= await openStore(this.request, this.#scanning);
      await this.store.refresh(this.#progressFor(signal));
      if (signal.aborted) return;
      this.#hasBeenRead = true;
      this.#setTrouble(this.store.damage);
      this.#enter("ready");
    } catch (error) {
      const isFollowing = this.#stopWatching !== undefined;
      if (isFollowing && codeOf(error) === "ENOENT") this.#enter("waiting");
      else if (signal.aborted) return;
      else if (isFollowing && (error instanceof Unavailable || codeOf(error) === "SQLITE_BUSY")) {
        this.#setTrouble(`${sentence(reasonFor(error))}. Turnscope keeps trying.`);
        if (!this.#hasBeenRead) this.#enter("waiting");
      } else {
        // A database that was replaced or migrated under its connection gets a new try at once.
        const isStale =
          this.store && this.#hasBeenRead && this.#phase !== "failed" && codeOf(error).startsWith("SQLITE");
        this.#failedOn = isStale ? "" : this.#fileState();
        this.#mustLookAgain ||= Boolean(isStale);
        this.cause = error;
        this.#enter("failed", reasonFor(error));
      }
    }
  }

  #countRotated(): void {
    if (this.store?.format.storage !== "log" || !statsOf(this.request.path)?.isFile()) return;
    this.#rotatedFiles = rotatedSiblings(this.request.path).length;
    if (this.#rotatedFiles > 0) this.#onChange();
  }

  #progressFor(signal: AbortSignal): Progress {
    return {
      signal,
      advanced: (share) => {
        this.#progress = share;
        if (this.#hasBeenRead) this.#changedAt = Date.now();
        if (share < 1 && !signal.aborted && !(this.#hasBeenRead && share === 0)) this.#phase = "indexing";
        this.revision++;
        this.#onChange();
      },
      notice: (text) => this.#tell(text),
    };
  }

  #tell(text: string): void {
    this.#notice = { text, at: Date.now() };
    this.#onChange();
  }

  #setTrouble(trouble: string | null): void {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.#onChange();
  }

  #enter(phase: SourceStatus["phase"], error: string | null = null): void {
    if (phase === this.#phase && error === this.#error) return;
    this.#phase = phase;
    this.#error = error;
    this.revision++;
    this.#onChange();
  }

  #fileState(): string {
    const files = [this.request.path, `${this.request.path}-wal`].map(statsOf);
    return files.map((stats) => stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`).join();
  }
}
