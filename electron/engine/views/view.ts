import type { Row } from "../../../shared/model/tables.ts";
import type { SourceId, ViewSpec } from "../../../shared/protocol.ts";
import { parseQuery } from "../../../shared/query/parse.ts";
import type { Source } from "../sources/source.ts";
import { Histogram } from "./histogram.ts";
import { Lane } from "./lane.ts";
import { mergeByTime, Order, sortByDuration } from "./order.ts";
import { Search } from "./search.ts";

/** A large, growing view is sorted again only after this many times as long as sorting it took. */
const SORT_REST_FACTOR = 10;
const LARGE_SORT_ROWS = 100_000;

export interface Entry {
  source: SourceId;
  row: Row;
  isContext: boolean;
}

/** The events that a timeline shows, in the order it shows them. Reading `count` brings it up to date. */
export class View {
  readonly search: Search;
  readonly lanes: readonly Lane[];
  /** Undefined for one source in file order. */
  readonly order: Order | undefined;
  readonly histogram: Histogram;
  /** Goes up whenever its rows change. */
  version = 0;
  readonly #spec: ViewSpec;
  readonly #onChange: () => void;
  /** How many of each lane's rows `order` holds. */
  readonly #ordered: number[];
  #sortAfter = 0;
  #sortTimer: NodeJS.Timeout | undefined;

  constructor(spec: ViewSpec, sources: readonly Source[], onChange: () => void) {
    this.#spec = spec;
    this.#onChange = onChange;
    this.search = new Search(sources, parseQuery(spec.query), onChange, spec.isMasked);
    this.lanes = this.search.matches.map((matches) => {
      return new Lane(
        matches,
        spec.context ?? 0,
        spec.clearedAt?.find(({ source }) => source === matches.source.request.id),
      );
    });
    this.order = sources.length > 1 || spec.sort ? new Order() : undefined;
    this.histogram = new Histogram(this.lanes);
    this.#ordered = sources.map(() => 0);
  }

  get count(): number {
    this.#sync();
    return this.order?.length ?? this.lanes[0]?.count ?? 0;
  }

  shows(spec: ViewSpec, sources: readonly Source[]): boolean {
    return JSON.stringify(spec) === JSON.stringify(this.#spec) && this.search.isOf(sources);
  }

  at(place: number): Entry {
    const lane = this.lanes[this.order?.lane[place] ?? 0];
    const row = lane.rowAt(this.order?.position[place] ?? place);
    return { source: lane.matches.source.request.id, row, isContext: lane.isContext(row) };
  }

  timeAt(place: number): number {
    const lane = this.lanes[this.order ? this.order.lane[place] : 0];
    return lane.events.time[lane.rowAt(this.order ? this.order.position[place] : place)];
  }

  /** Where a row stands or, if it is not shown, where the next of its source does. */
  positionOf(source: SourceId, row: Row): number {
    const { count, order } = this;
    const lane = this.lanes.findIndex(({ matches }) => matches.source.request.id === source);
    const position = this.lanes[lane]?.positionOf(row) ?? count;
    if (!order) return position;
    const positions = order.position.subarray(0, count);
    let place = positions.indexOf(position);
    while (place >= 0 && order.lane[place] !== lane) place = positions.indexOf(position, place + 1);
    return place < 0 ? count : place;
  }

  cancel(): void {
    clearTimeout(this.#sortTimer);
    this.search.cancel();
  }

  #sync(): void {
    const { lanes, order } = this;
    const unchanged = lanes.map((lane) => lane.sync());
    this.histogram.forgetFrom(unchanged);
    if (lanes.every(({ count }, at) => count === this.#ordered[at] && unchanged[at] === count)) return;
    if (order && !this.#spec.sort) mergeByTime(order, lanes, unchanged, this.#ordered);
    else if (order && !this.#sort(order)) return;
    for (const [at, { count }] of lanes.entries()) this.#ordered[at] = count;
    this.version++;
  }

  #sort(order: Order): boolean {
    const startedAt = performance.now();
    const mayWait = this.lanes.every(({ count }, at) => count >= this.#ordered[at]);
    clearTimeout(this.#sortTimer);
    if (mayWait && order.length > LARGE_SORT_ROWS && startedAt < this.#sortAfter) {
      this.#sortTimer = setTimeout(this.#onChange, this.#sortAfter - startedAt);
      return false;
    }
    sortByDuration(order, this.lanes);
    this.#sortAfter = performance.now() + (performance.now() - startedAt) * SORT_REST_FACTOR;
    return true;
  }
}
