import { bisect } from "../../../shared/model/table.ts";
import type { Search } from "./search.ts";
import type { View } from "./view.ts";

const MARK_BINS = 400;

/** Where the matches of a second search stand within a view. */
export class Finder {
  readonly search: Search;
  #cached: { view: View; state: string; places: Uint32Array } | undefined;

  constructor(search: Search) {
    this.search = search;
  }

  /** Matches in all, whether or not the view shows them. */
  get total(): number {
    return this.search.matches.reduce((sum, { count }) => sum + count, 0);
  }

  /** In rising order. */
  placesIn(view: View): Uint32Array {
    const state = `${view.count} ${view.version} ${this.total} ${this.search.progress}`;
    if (this.#cached?.view !== view || this.#cached.state !== state)
      this.#cached = { view, state, places: this.#locate(view) };
    return this.#cached.places;
  }

  /** The first match after a place, or the last before it. */
  beyond(view: View, place: number, direction: 1 | -1): number | undefined {
    const places = this.placesIn(view);
    const next = bisect(places.length, (at) => (direction > 0 ? places[at] > place : places[at] >= place));
    return places[direction > 0 ? next : next - 1];
  }

  /** Where along the view, from 0 to 1, there are matches. */
  marks(view: View): number[] {
    const places = this.placesIn(view);
    const { count } = view;
    const marks: number[] = [];
    for (let at = 0; at < places.length; ) {
      marks.push((places[at] + 0.5) / count);
      const binEnd = places[at] + count / MARK_BINS;
      at = bisect(places.length, (later) => places[later] >= binEnd);
    }
    return marks;
  }

  #locate(view: View): Uint32Array {
    const places = new Uint32Array(Math.min(this.total, view.count));
    const { order, lanes } = view;
    const isFound = lanes.map(({ count }) => new Uint8Array(order ? count : 0));
    let length = 0;
    for (const [at, lane] of lanes.entries()) {
      let position = 0;
      for (const row of this.search.matches[at].rows ?? []) {
        if (lane.rows) while (lane.rows[position] < row) position++;
        else position = row - lane.firstRow;
        if (position < 0 || position >= lane.count || lane.rowAt(position) !== row) continue;
        if (order) isFound[at][position] = 1;
        else places[length++] = position;
      }
    }
    for (let place = 0; order && place < order.length; place++)
      if (isFound[order.lane[place]][order.position[place]] === 1) places[length++] = place;
    return places.subarray(0, length);
  }
}
