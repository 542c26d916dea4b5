import { Symbols } from "../../shared/model/symbols.ts";
import { RECORD_WIDTH } from "../../shared/scan/batch.ts";
import type { Field } from "../../shared/scan/fields.ts";
import type { Grammar } from "../../shared/scan/grammar.ts";
import { ScannedRecord } from "../../shared/scan/scanned-record.ts";
import { Scanner } from "../../shared/scan/scanner.ts";
import { Slice } from "../../shared/scan/slice.ts";

/** Each record's fields by name, or null for an unparsed line. */
export function scan(text: string, fields: readonly Field[], grammars: readonly Grammar[], { withLines = false } = {}) {
  const { bytes, end } = Slice.of(text);
  const batch = new Scanner(fields, grammars).scan(bytes, end, false);
  const record = ScannedRecord.over(batch, new Symbols());
  const valuesOf = (holder: ScannedRecord) =>
    Object.fromEntries(
      fields
        .filter((wanted) => holder.has(wanted))
        .map((wanted) => [
          wanted.paths[0],
          ["symbol", "tag"].includes(wanted.type) ? holder.text(wanted) : holder.number(wanted),
        ]),
    );
  return Array.from({ length: batch.records.length / RECORD_WIDTH }, (_, row) => {
    record.moveTo(row, batch.records[row * RECORD_WIDTH + 2], batch.records[row * RECORD_WIDTH + 3]);
    const items = Array.from({ length: record.itemCount }, (_, position) => valuesOf(record.item(position)));
    const values = record.grammar < 0 ? null : { ...valuesOf(record), ...byPosition(items) };
    return withLines ? { line: batch.records[row * RECORD_WIDTH + 1], values } : values;
  });
}

export function byPosition(items: object[]) {
  return Object.fromEntries(
    items.flatMap((item, at) => Object.entries(item).map(([path, value]) => [path.replace("*", `${at}`), value])),
  );
}
