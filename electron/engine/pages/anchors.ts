import { crc32 } from "node:zlib";
import type { Row } from "../../../shared/model/tables.ts";
import type { Anchor } from "../../../shared/protocol.ts";
import type { Reader } from "./reader.ts";

// An anchor names an event from one run to the next, and holds none of its text.

/** A line is known by its text, and a stored message, which its app may edit, by its conversation. */
function checksumOf({ store, index, format }: Reader, row: Row): number {
  return crc32(
    format.storage === "log" ? store.raw(row).split("\n", 1)[0] : index.symbols.texts[store.placeOf(row).generation],
  );
}

export function anchorOf(reader: Reader, row: Row): Anchor {
  const { events } = reader.index;
  return { offset: events.offsetOf(row), line: events.lineOf(row), checksum: checksumOf(reader, row) };
}

export function rowAtAnchor(reader: Reader, { offset, checksum }: Anchor): Row | undefined {
  const { store, format, index } = reader;
  const candidates = store
    .generations()
    .filter((generation) => format.storage === "log" || crc32(index.symbols.texts[generation]) === checksum);
  return candidates
    .map((generation) => store.rowAt({ generation, offset }))
    .find((row) => row !== undefined && checksumOf(reader, row) === checksum);
}

/** The record that holds a line of the file that was opened, or else the nearest before it. */
export function rowAtLine({ store, index: { events } }: Reader, line: number): Row {
  // Lines rise only within a file, and not always there: a wrapper's pieces are joined where they end.
  for (let row = events.length - 1; row > 0; row--) {
    if (events.lineOf(row) > line || (store.fileOf(row) !== null && store.fileOf(0) === null)) continue;
    while (row > 0 && events.lineOf(row - 1) === events.lineOf(row)) row--;
    return row;
  }
  return 0;
}
