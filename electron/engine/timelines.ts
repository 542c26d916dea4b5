import { setImmediate, setTimeout } from "node:timers/promises";
import type { InsightsPage } from "../../shared/insights/page.ts";
import { asText } from "../../shared/model/json.ts";
import { InputError } from "../../shared/model/limits.ts";
import { bisect } from "../../shared/model/table.ts";
import type { Row } from "../../shared/model/tables.ts";
import { rangesOf } from "../../shared/model/text.ts";
import { formatCount } from "../../shared/model/units.ts";
import type * as Protocol from "../../shared/protocol.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import { valuesAt } from "../../shared/query/record-test.ts";
import type { Engine } from "./engine.ts";
import { paced } from "./pace.ts";
import { rowAtLine } from "./pages/anchors.ts";
import { eventRow } from "./pages/events.ts";
import { fieldStats } from "./pages/field-stats.ts";
import { insightsPage } from "./pages/insights.ts";
import type { Reader } from "./pages/reader.ts";
import type { Source } from "./sources/source.ts";
import { Finder } from "./views/finder.ts";
import { scopeOfView } from "./views/scope.ts";
import { Search } from "./views/search.ts";
import { View } from "./views/view.ts";
import { guardedBy } from "./workers/jobs.ts";

const MAX_CELL_LENGTH = 200;
const MAX_COPIED_ROWS = 200_000;
/** Besides the find field, a window steps through errors. */
const MAX_FINDERS = 2;
const WAIT_FOR_MATCH_MS = 10;

/** The view that one caller is looking at, and the searches within it. Asking for another cancels it. */
export class Timelines implements Protocol.TimelineApi {
  readonly #engine: Engine;
  readonly #readerOf: (source: Protocol.SourceId) => Reader | undefined;
  readonly #onChange: () => void;
  #view: View | undefined;
  readonly #finders = new Map<string, Finder>();

  constructor(engine: Engine, readerOf: (source: Protocol.SourceId) => Reader | undefined, onChange: () => void) {
    this.#engine = engine;
    this.#readerOf = readerOf;
    this.#onChange = onChange;
  }

  view(spec: Protocol.ViewSpec): View {
    const sources = this.#sourcesOf(spec);
    if (!this.#view?.shows(spec, sources)) {
      this.#view?.cancel();
      this.#view = new View(spec, sources, this.#onChange);
    }
    return this.#view;
  }

  /** Lets the searches go on over new rows, and drops those of sources that were closed. */
  sourcesChanged(): void {
    const isOutdated = ({ matches }: Search): boolean =>
      matches.some(({ source }) => this.#engine.sources.get(source.request.id) !== source);
    const searches = [...(this.#view ? [this.#view] : []), ...this.#finders.values()].map(({ search }) => search);
    if (searches.some(isOutdated)) this.close();
    else for (const search of searches) void search.update();
  }

  close(): void {
    this.#view?.cancel();
    this.#view = undefined;
    for (const { search } of this.#finders.values()) search.cancel();
    this.#finders.clear();
  }

  timeline(spec: Protocol.ViewSpec, from: number | null, count: number, columns: string[] = []): Protocol.TimelinePage {
    const view = this.view(spec);
    const total = view.count;
    const start = Math.max(0, Math.min(from ?? total, total - count));
    const items = Array.from({ length: Math.min(count, total - start) }, (_, at) => {
      const [reader, row] = this.#at(view, start + at);
      const cells = columns.map((path) =>
        valuesAt(reader.fields(row), path, reader.format.payloadKey).map(asText).join(", ").slice(0, MAX_CELL_LENGTH),
      );
      return { ...eventRow(reader, row), isContext: view.at(start + at).isContext, cells };
    });
    const matched = view.search.matches.reduce((sum, { count: found }) => sum + found, 0);
    return {
      total,
      start,
      items,
      matched: spec.context ? matched : total,
      progress: view.search.progress,
      error: view.search.error,
    };
  }

  async positionOf(spec: Protocol.ViewSpec, event: Protocol.EventRef): Promise<Protocol.Landing | null> {
    const view = this.view(spec);
    await view.search.update();
    const row = this.#readerOf(event.source)?.store.rowAt(event);
    return row === undefined || !spec.sources.includes(event.source)
      ? null
      : this.#landing(view, view.positionOf(event.source, row));
  }

  goTo(spec: Protocol.ViewSpec, target: Protocol.GoToTarget): Protocol.Landing | null {
    const view = this.view(spec);
    const { count } = view;
    if ("line" in target) {
      const reader = this.#readerOf(target.source);
      return this.#landing(view, view.positionOf(target.source, reader ? rowAtLine(reader, target.line) : 0));
    }
    // Times need not rise, so each is looked at.
    let best = count - 1;
    let bestTime = Number.POSITIVE_INFINITY;
    for (let place = 0; place < count; place++) {
      const time = view.timeAt(place);
      if (!(time >= target.time && time < bestTime)) continue;
      best = place;
      bestTime = time;
    }
    return this.#landing(view, best);
  }

  find(spec: Protocol.ViewSpec, query: string, place: number | null): Protocol.Found {
    const view = this.view(spec);
    const finder = this.#finder(spec, query);
    const places = finder.placesIn(view);
    const current = bisect(places.length, (at) => places[at] >= (place ?? 0));
    const { progress, error } = finder.search;
    const hidden = view.search.progress === 1 ? finder.total - places.length : 0;
    return {
      count: places.length,
      hidden,
      current: places[current] === place ? current : null,
      marks: finder.marks(view),
      progress,
      error,
    };
  }

  matchesIn(regex: string, texts: string[]): [start: number, end: number][][] {
    const term = parseQuery(regex);
    if (term?.type !== "regex") throw new InputError("this is not a /regex/");
    const pattern = new RegExp(term.source, `${term.flags}g`);
    const ranges: [number, number][][] = [];
    guardedBy(term, () => {
      for (const text of texts) ranges.push(rangesOf(pattern, text));
    });
    return ranges;
  }

  async nextMatch(
    spec: Protocol.ViewSpec,
    query: string,
    from: number,
    direction: 1 | -1,
  ): Promise<Protocol.Landing | null> {
    const view = this.view(spec);
    const finder = this.#finder(spec, query);
    const isOver = (): boolean =>
      finder.search.progress === 1 || this.#finders.get(query) !== finder || this.#view !== view;
    // A search runs from the top, so the first match that it finds after a place is the nearest.
    while (!isOver() && (direction < 0 || spec.sort || finder.beyond(view, from, 1) === undefined))
      await setTimeout(WAIT_FOR_MATCH_MS);
    const place = finder.beyond(view, from, direction) ?? finder.placesIn(view).at(direction > 0 ? 0 : -1);
    return place === undefined ? null : this.#landing(view, place);
  }

  async histogram(spec: Protocol.ViewSpec): Promise<Protocol.HistogramData | null> {
    const view = this.view(spec);
    while (view.count > 0 && view.histogram.countMore()) await setImmediate();
    return view.count === 0 ? null : view.histogram.data;
  }

  fields(spec: Protocol.ViewSpec): Promise<Protocol.FieldStats> {
    const view = this.view(spec);
    return paced(fieldStats(view.count, (place) => this.#at(view, place)));
  }

  async insights(spec: Protocol.ViewSpec): Promise<InsightsPage | null> {
    const view = this.view(spec);
    await view.search.update();
    return this.#engine.whileStill(spec.sources, async () => {
      await view.search.update();
      if (view.search.error !== null) throw new InputError(view.search.error);
      const reader = this.#readerOf(spec.sources[0]);
      const isWanted = (): boolean => this.#view === view && this.#readerOf(spec.sources[0]) === reader;
      if (!reader || !isWanted()) return null;
      // An age in a query matches fewer events as time passes, so the count is part of the question.
      const kept = reader.remember<{ page?: InsightsPage }>(
        `insights ${view.count} ${JSON.stringify(spec)}`,
        () => ({}),
      );
      kept.page ??= await paced(insightsPage(reader, scopeOfView(view, reader.index, spec.query)), isWanted);
      return kept.page ?? null;
    });
  }

  vocabulary(source: Protocol.SourceId): Promise<Protocol.FieldStats> {
    const reader = this.#readerOf(source);
    return paced(fieldStats(reader?.index.events.length ?? 0, (row) => [reader as Reader, row]));
  }

  lastEvents(sources: Protocol.SourceId[]): Protocol.EventRef[] {
    return sources.flatMap((source) => {
      const reader = this.#readerOf(source);
      return reader && reader.store.wholeEvents > 0 ? [reader.refOf(reader.store.wholeEvents - 1)] : [];
    });
  }

  originalLines(spec: Protocol.ViewSpec, first: number, last: number): string {
    const view = this.view(spec);
    const length = Math.min(last + 1, view.count) - first;
    if (length > MAX_COPIED_ROWS)
      throw new InputError(`At most ${formatCount(MAX_COPIED_ROWS)} rows can be copied at once`);
    const rawAt = ([reader, row]: [Reader, Row]): string => reader.raw(row);
    return Array.from({ length }, (_, at) => rawAt(this.#at(view, first + at))).join("\n");
  }

  #sourcesOf(spec: Protocol.ViewSpec): Source[] {
    return spec.sources.flatMap((id) => this.#engine.sources.get(id) ?? []);
  }

  #at(view: View, place: number): [Reader, Row] {
    const { source, row } = view.at(place);
    return [this.#readerOf(source) as Reader, row];
  }

  #landing(view: View, place: number): Protocol.Landing | null {
    const position = Math.min(place, view.count - 1);
    if (position < 0) return null;
    const [reader, row] = this.#at(view, position);
    return { position, ref: reader.refOf(row) };
  }

  #finder(spec: Protocol.ViewSpec, query: string): Finder {
    const sources = this.#sourcesOf(spec);
    const known = this.#finders.get(query);
    if (known?.search.isOf(sources)) return known;
    const finder = new Finder(new Search(sources, parseQuery(query), this.#onChange));
    // A search that is still running is for text that the user has typed on from.
    for (const [other, { search }] of this.#finders) {
      if (other !== query && search.progress === 1 && this.#finders.size < MAX_FINDERS) continue;
      search.cancel();
      this.#finders.delete(other);
    }
    this.#finders.set(query, finder);
    return finder;
  }
}
