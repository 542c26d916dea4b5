import type { Scope } from "../../shared/insights/scope.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { scopeOfView } from "../engine/views/scope.ts";
import { type CommonOptions, openWhole } from "./open.ts";
import { searched } from "./query.ts";

/** Reads a source to its end, and finds the part of it that a query matches. */
export async function openScoped(
  path: string,
  query: string,
  options: CommonOptions,
): Promise<{ reader: Reader; scope: Scope }> {
  // A faulty query is refused before a large file is read.
  parseQuery(query);
  const opened = await openWhole(path, options);
  const view = await searched(opened, query, {});
  const reader = opened.reader();
  return { reader, scope: scopeOfView(view, reader.index, query) };
}
