import { stringify } from "csv-stringify/sync";
import { safeLines } from "../../../shared/model/inert.ts";
import { asText, type Json } from "../../../shared/model/json.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { type EventObject, eventObject } from "../pages/events.ts";
import type { ExportedRow, Exporter, Material } from "./exporter.ts";
import { cellOf } from "./jsonl.ts";

/** Setting the library up costs as much as several records. */
const BATCH_ROWS = 50;

/** The library looks at a cell's first character only, and some spreadsheets trim a cell before they read it. */
const FORMULA_AFTER_SPACE = /^(?!\t)\s+[=+\-@＝＋－＠]/;

type Column = [title: string, read: (event: EventObject, exported: ExportedRow) => Json | undefined];

const PLAIN_COLUMNS = ["time", "level", "kind", "summary", "durationMs"] as const;

function conversationOf({ origin: { reader }, row }: ExportedRow): string {
  return new StepView(reader, reader.index.events.step[row]).conversation.name;
}

function storedIndexOf({ origin: { reader }, row }: ExportedRow): number | null {
  return reader.format.storage === "database" ? reader.index.events.offsetOf(row) : null;
}

function columnsOf({ origins, columns, hasContext }: Material): Column[] {
  const formats = origins.map(({ reader }) => reader.format);
  const all: (Column | false)[] = [
    origins.length > 1 && ["source", (_, { origin }) => origin.name],
    origins.some(({ reader }) => reader.format.storage === "log" && reader.store.paths.length > 1) && [
      "file",
      ({ file }) => file,
    ],
    ["line", ({ line }) => line],
    formats.some(({ storage }) => storage === "database") && ["message", (_, exported) => storedIndexOf(exported)],
    ...PLAIN_COLUMNS.map((key): Column => [key, (event) => event[key]]),
    formats.some(({ conversations }) => conversations) && ["conversation", (_, exported) => conversationOf(exported)],
    hasContext && ["isContext", (_, { isContext }) => isContext],
    ...columns.map((path): Column => [path, (_, exported) => cellOf(exported, path)]),
    columns.length === 0 && ["fields", ({ fields }) => fields],
  ];
  return all.filter((column) => column !== false);
}

/** Numbers stay numbers, so that a negative one is not taken for a formula. */
function asCell(value: Json | undefined): string | number | bigint | null {
  if (typeof value === "number" || typeof value === "bigint") return value;
  const text = safeLines(asText(value));
  return FORMULA_AFTER_SPACE.test(text) ? `'${text}` : text || null;
}

/** All text is quoted, or a spreadsheet that splits at semicolons would find formulas within a cell. */
function print(records: unknown[][]): string {
  return stringify(records, { escape_formulas: true, quoted_string: true });
}

export const csv: Exporter = {
  name: "CSV",
  about: "A table that is safe to open in a spreadsheet",
  of: "view",
  extension: "csv",
  *write(material) {
    const columns = columnsOf(material);
    const batch = [columns.map(([title]) => asCell(title))];
    for (const exported of material.rows()) {
      const event = eventObject(exported.origin.reader, exported.row);
      batch.push(columns.map(([, read]) => asCell(read(event, exported))));
      if (batch.length === BATCH_ROWS) yield print(batch.splice(0));
    }
    yield print(batch);
  },
};
