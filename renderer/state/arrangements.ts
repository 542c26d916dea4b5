import type { Arrangement } from "../../shared/host.ts";
import { host } from "../engine/host.ts";
import { type AppState, UNSHAPED, useApp } from "./store.ts";

/** Not every letter of a query is worth a write to the disk. */
const SETTLE_MS = 300;

function arrangementsOf({ sources, shapings, merged }: AppState): Arrangement[] {
  // Those that are merged come first and in order, since the first holds their query.
  return [...new Set([...merged, ...sources.map(({ id }) => id)])]
    .map((source) => ({ source, query: shapings[source]?.query ?? "", isMerged: merged.includes(source) }))
    .filter(({ query, isMerged }) => query !== "" || isMerged);
}

/** Brings back the queries and the merge of the last run, and keeps them for the next. */
export function keepArrangements(): void {
  const restored = useApp.getState().host?.restored ?? [];
  useApp.setState({
    shapings: Object.fromEntries(restored.map(({ source, query }) => [source, { ...UNSHAPED, query }])),
    merged: restored.filter(({ isMerged }) => isMerged).map(({ source }) => source),
  });
  let timer: number | undefined;
  useApp.subscribe((state, before) => {
    const isSame = state.shapings === before.shapings && state.merged === before.merged;
    if (!state.isConnected || (isSame && before.isConnected && state.sources.length === before.sources.length)) return;
    clearTimeout(timer);
    timer = setTimeout(() => host.keepArrangements(arrangementsOf(state)), SETTLE_MS);
  });
}
