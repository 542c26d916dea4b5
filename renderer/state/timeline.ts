import type { EventRef, SourceId, ViewSpec } from "../../shared/protocol.ts";
import { andTerm, fieldTerm } from "../../shared/query/edit.ts";
import { engine } from "../engine/connection.ts";
import { rememberFilter, sameEvent, selectEvent } from "./actions.ts";
import { type AppState, activeSource, leadOf, type Shaping, shapingOf, useApp } from "./store.ts";

export const CONTEXT_ROWS = 3;

export function shape(source: SourceId, changed: Partial<Shaping>): void {
  useApp.setState((state) => ({
    shapings: { ...state.shapings, [leadOf(state, source)]: { ...shapingOf(state, source), ...changed } },
  }));
}

export function setQuery(source: SourceId, query: string): void {
  shape(source, { query, isFilterOff: false });
}

/** For a query that a click made, which Back undoes. */
export function refineQuery(source: SourceId, query: string): void {
  rememberFilter();
  setQuery(source, query);
}

/** The sources whose events stand in this one's timeline. */
export function mergedWith({ merged }: AppState, source: SourceId): SourceId[] {
  return merged.includes(source) ? merged : [source];
}

export function viewOf(
  sources: SourceId[],
  { query, isFilterOff, hasContext, isSorted, clearedAt }: Shaping,
): ViewSpec {
  const applied = isFilterOff ? "" : query.trim();
  return {
    sources,
    query: applied,
    ...(hasContext && applied !== "" && { context: CONTEXT_ROWS }),
    ...(isSorted && { sort: "duration" }),
    ...(clearedAt && { clearedAt }),
  };
}

export function filterBy(path: string, value: string, isExcluded: boolean): void {
  const state = useApp.getState();
  const source = activeSource(state)?.id;
  if (source === undefined) return;
  refineQuery(source, andTerm(shapingOf(state, source).query, fieldTerm(path, value, isExcluded)));
  useApp.setState({ tabs: { ...state.tabs, [source]: "Timeline" } });
}

/** Goes to an event, switching off whatever would hide it. The query's text stays. */
export async function showInTimeline(event: EventRef): Promise<void> {
  const state = useApp.getState();
  const shaping = shapingOf(state, event.source);
  const landing = await engine().positionOf(viewOf(mergedWith(state, event.source), shaping), event);
  if (!sameEvent(landing?.ref, event)) shape(event.source, { isFilterOff: shaping.query !== "", clearedAt: null });
  selectEvent(event, "jump", { source: event.source, tab: "Timeline" });
}

export function setMerged(merged: SourceId[]): void {
  useApp.setState({ merged: merged.length > 1 ? merged : [] });
}
