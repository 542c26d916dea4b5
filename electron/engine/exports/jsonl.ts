import { jsonLine } from "../../../shared/model/inert.ts";
import type { Json } from "../../../shared/model/json.ts";
import { valuesAt } from "../../../shared/query/record-test.ts";
import { eventObject } from "../pages/events.ts";
import type { ExportedRow, Exporter } from "./exporter.ts";

/** A path through a list may lead to several values. */
export function cellOf({ origin: { reader }, row }: ExportedRow, path: string): Json {
  const values = valuesAt(reader.fields(row), path, reader.format.payloadKey);
  return values.length > 1 ? values : (values[0] ?? null);
}

export const jsonl: Exporter = {
  name: "JSON lines",
  about: "One event a line, with all its fields",
  of: "view",
  extension: "jsonl",
  *write({ origins, columns, rows }) {
    for (const exported of rows()) {
      const { origin, row, isContext } = exported;
      let event: object = eventObject(origin.reader, row, isContext);
      if (origins.length > 1) event = { source: origin.name, ...event };
      if (columns.length > 0)
        event = { ...event, columns: Object.fromEntries(columns.map((path) => [path, cellOf(exported, path)])) };
      yield `${jsonLine(event)}\n`;
    }
  },
};
