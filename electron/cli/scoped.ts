import type { Scope } from "../../shared/insights/scope.ts";
import { InputError } from "../../shared/model/limits.ts";
import type { ViewSpec } from "../../shared/protocol.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { scopeOfView } from "../engine/views/scope.ts";
import type { View } from "../engine/views/view.ts";
import { type CommonOptions, type Opened, openWhole } from "./open.ts";
import { withProgress } from "./progress.ts";

interface Scoped {
  reader: Reader;
  scope: Scope;
}

export async function searched(
  { session, source }: Opened,
  query: string,
  { context, sort, isMasked }: Pick<ViewSpec, "context" | "sort" | "isMasked">,
): Promise<View> {
  const view = session.timelines.view({ sources: [source.request.id], query, context, sort, isMasked });
  await withProgress("Searching", view.search.update(), () => view.search.progress);
  if (view.search.error !== null) throw new InputError(view.search.error);
  return view;
}

/** The part of a source that a query matches. */
export async function scoped(opened: Opened, query: string, how: Pick<ViewSpec, "isMasked"> = {}): Promise<Scoped> {
  const view = await searched(opened, query, how);
  const reader = opened.reader();
  return { reader, scope: scopeOfView(view, reader.index, query) };
}

export async function openScoped(path: string, query: string, options: CommonOptions): Promise<Scoped> {
  // A faulty query is refused before a large file is read.
  parseQuery(query);
  return scoped(await openWhole(path, options), query);
}
