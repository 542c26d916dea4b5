import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { ListingPage } from "../../../shared/discovery.ts";
import { isUrl } from "../../../shared/model/address.ts";
import { InputError } from "../../../shared/model/limits.ts";
import type { ReadingOptions } from "../../../shared/protocol.ts";
import { maskText } from "../../../shared/secrets/mask.ts";
import { candidatesIn, listingOf, machineListing } from "../../engine/discovery/discovery.ts";
import type { Listing } from "../../engine/discovery/listing.ts";
import type { Candidate } from "../../engine/discovery/walker.ts";
import { Engine } from "../../engine/engine.ts";
import { Queue } from "../../engine/queue.ts";
import { statsOf } from "../../engine/sources/bytes.ts";
import { reasonFor } from "../../engine/sources/reasons.ts";
import { type Opened, prepare } from "../open.ts";

const MAX_OPEN_SOURCES = 4;
/** Reading every title for a filter could outlast a client's patience. */
const MAX_LISTING_MS = 10_000;

function checked(source: string): string {
  if (isUrl(source)) return source;
  if (source === "-" || source === "/dev/stdin")
    throw new InputError("standard input carries the protocol, so it cannot be a source");
  try {
    const stats = statSync(source);
    if (!stats.isFile() && !stats.isDirectory()) throw new InputError("this is not a regular file");
  } catch (error) {
    throw new InputError(`${source}: ${reasonFor(error)}`);
  }
  return resolve(source);
}

/** The sources that a model may read. The few that it used last are kept open. */
export class Shelf {
  /** The sources of the command line, by the names that the model knows them by: a URL may hold a secret. */
  readonly #given: Map<string, string>;
  readonly #reading: ReadingOptions;
  readonly #engine = new Engine();
  readonly #listing: Listing;
  /** The least recently used comes first. */
  readonly #open = new Map<string, Opened>();
  /** One call at a time, so that none closes a source or replaces a search under another. */
  readonly #calls = new Queue();

  constructor(sources: readonly string[], reading: ReadingOptions) {
    const paths = sources.map(checked);
    this.#given = new Map(paths.map((path) => [isUrl(path) ? maskText(path) : path, path]));
    this.#reading = reading;
    const filesOf = (path: string): Candidate[] => (statsOf(path)?.isDirectory() ? candidatesIn(path) : [{ path }]);
    this.#listing = paths.length === 0 ? machineListing() : listingOf(() => paths.flatMap(filesOf));
  }

  get given(): string[] {
    return [...this.#given.keys()];
  }

  list(filter: string, start: number, count: number): Promise<ListingPage> {
    return this.#calls.run(async () => {
      await this.#listing.refresh();
      const stopAt = performance.now() + MAX_LISTING_MS;
      let page = await this.#listing.page(filter, start, count);
      while (!page.isComplete && performance.now() < stopAt) page = await this.#listing.page(filter, start, count);
      return page;
    });
  }

  /** Answers from a source as it is now. */
  read<Answer>(name: string | undefined, answer: (opened: Opened) => Answer | Promise<Answer>): Promise<Answer> {
    return this.#calls.run(async () => {
      const path = await this.#pathOf(name);
      const opened = this.#open.get(path) ?? prepare(path, this.#reading, this.#engine);
      this.#open.delete(path);
      this.#open.set(path, opened);
      if (this.#open.size > MAX_OPEN_SOURCES) await this.#close([...this.#open.keys()][0]);
      await opened.source.refresh();
      try {
        opened.reader();
      } catch (error) {
        // The next call tries afresh.
        await this.#close(path);
        throw error;
      }
      return answer(opened);
    });
  }

  async #pathOf(name: string | undefined): Promise<string> {
    const [only, ...others] = this.#given.values();
    if (name === undefined && only !== undefined && others.length === 0) return only;
    if (name === undefined) throw new InputError("name a source; list_sources lists them");
    const given = this.#given.get(name) ?? this.#given.get(resolve(name));
    if (given !== undefined) return given;
    if (!(await this.#listing.has(name))) await this.#listing.refresh();
    if (await this.#listing.has(name)) return name;
    throw new InputError("that is not a source of this server; use one exactly as list_sources gives it");
  }

  async #close(path: string): Promise<void> {
    const { session, source } = this.#open.get(path) as Opened;
    this.#open.delete(path);
    session.close();
    await this.#engine.close(source.request.id);
  }
}
