import type { DatabaseFormat } from "../../../../shared/formats/format.ts";
import type { Fields } from "../../../../shared/model/json.ts";
import { PADDING, Slice } from "../../../../shared/scan/slice.ts";
import { ifReadable } from "../bytes.ts";
import type { Connection } from "./connection.ts";

export interface Listed {
  rowid: number;
  /** When it was written and how long its columns are, which can be had without reading them. */
  signature: string;
}

const BREAKS = "\n".repeat(PADDING);

function quoted(column: string): string {
  return `"${column.replaceAll('"', '""')}"`;
}

/** The SQL that reads a format's table. It is one short statement a row, so that the app's checkpoints are never held up. */
export class Rows {
  readonly #connection: Connection;
  readonly #format: DatabaseFormat;
  /** For the columns that the table had when it was last listed. */
  #bytesSql: string | undefined;

  constructor(connection: Connection, format: DatabaseFormat) {
    this.#connection = connection;
    this.#format = format;
  }

  fitFormat(): boolean {
    const columns = this.#columns();
    return this.#format.requiredColumns.every((column) => columns.includes(column));
  }

  /** Newest first. */
  list(): Listed[] {
    const { table, updatedColumn } = this.#format;
    const columns = this.#columns();
    const isUtf8 = this.#connection.prepared("PRAGMA encoding").pluck().get() === "UTF-8";
    const joined = `concat_ws(char(10), ${columns.map(quoted)}, ?)`;
    this.#bytesSql = isUtf8 ? `SELECT CAST(${joined} AS BLOB) FROM ${table} WHERE rowid = ?` : undefined;
    const lengths = columns.map((column) => `octet_length(${quoted(column)})`);
    const updated = columns.includes(updatedColumn) ? updatedColumn : "0 + 0";
    const sql = `SELECT rowid, concat_ws(' ', ?, ${updated}, ${lengths.join(", ")}) AS signature FROM ${table} ORDER BY ${updated} DESC, rowid DESC`;
    return this.#connection.database.prepare(sql).all(this.#connection.numbering()) as Listed[];
  }

  read(rowid: number): Fields | undefined {
    const row = this.#connection.prepared(`SELECT * FROM ${this.#format.table} WHERE rowid = ?`).get(rowid);
    if (!row) return undefined;
    return Object.fromEntries(
      Object.entries(row).map(([name, value]) => [name, Buffer.isBuffer(value) ? value.toString() : value]),
    );
  }

  /** All its columns as they are stored, which takes a fraction of the time. Undefined unless that is UTF-8. */
  bytes(rowid: number): Slice | undefined {
    const sql = this.#bytesSql;
    if (sql === undefined) return undefined;
    // A column may have been dropped since.
    const bytes = ifReadable(() => this.#connection.prepared(sql).pluck().get(BREAKS, rowid) as Buffer | undefined);
    return bytes && Object.assign(new Slice(bytes), { end: bytes.length - PADDING });
  }

  #columns(): string[] {
    return this.#connection
      .prepared("SELECT name FROM pragma_table_info(?)")
      .pluck()
      .all(this.#format.table) as string[];
  }
}
