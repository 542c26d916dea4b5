import { type Scope, scopeOf, WHOLE_SOURCE } from "../../../shared/insights/scope.ts";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import { parseQuery } from "../../../shared/query/parse.ts";
import type { View } from "./view.ts";

/** What a view of one source shows, once its search has ended. */
export function scopeOfView(view: View, index: EventIndex, query: string): Scope {
  const { count, lanes } = view;
  if (query.trim() === "" && count === index.events.length) return WHOLE_SOURCE;
  const matched = new Uint8Array(index.events.length);
  for (let position = 0; position < count; position++) matched[lanes[0].rowAt(position)] = 1;
  return scopeOf(index, matched, parseQuery(query));
}
