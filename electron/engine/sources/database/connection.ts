import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type Database from "better-sqlite3";
import { realPathOf, statsOf } from "../bytes.ts";

/** A short lock is waited out. A longer one is tried again at the next look. */
const BUSY_TIMEOUT_MS = 250;

function openDatabase(uri: string | Buffer): Database.Database {
  // Read once, when the library loads, which only a database makes it do.
  process.env.SQLITE_USE_URI = "1";
  const Sqlite: typeof Database = createRequire(import.meta.url)("better-sqlite3");
  return new Sqlite(uri, { readonly: true, timeout: BUSY_TIMEOUT_MS });
}

/**
 * A read-only connection that leaves no trace. Opening a WAL database that no app has open would create its side
 * files, so such a one is opened as immutable, and opened again when its files show that an app has come.
 */
export class Connection {
  readonly #path: string;
  readonly #isWal: boolean;
  #database: Database.Database | undefined;
  #openedOn = "";
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string, header: Buffer) {
    this.#path = realPathOf(path);
    this.#isWal = header[18] === 2;
  }

  get database(): Database.Database {
    this.#database ??= this.#open();
    return this.#database;
  }

  get bytes(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Differs from the last one whenever the data may have changed. */
  version(): string {
    // A deleted database stays readable through the open connection.
    if (this.#database && existsSync(this.#path) && this.#fileState() !== this.#openedOn) this.close();
    const dataVersion = this.prepared("PRAGMA data_version").pluck().get();
    return `${this.#openedOn} ${dataVersion}`;
  }

  /** While this stays the same, a rowid names the same row. A VACUUM may number the rows anew. */
  numbering(): string {
    return `${statsOf(this.#path)?.ino} ${this.prepared("PRAGMA schema_version").pluck().get()}`;
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
    this.#statements.clear();
  }

  get #isAtRest(): boolean {
    return this.#isWal && !existsSync(`${this.#path}-wal`);
  }

  #fileState(): string {
    const { ino, size, mtimeMs } = statSync(this.#path);
    // SQLite itself notices neither a file that is copied over nor a write-ahead log that is made anew.
    const log = statsOf(`${this.#path}-wal`);
    return log ? `${ino} ${log.ino}` : `${ino} ${size} ${mtimeMs}`;
  }

  #open(): Database.Database {
    this.#openedOn = this.#fileState();
    // SQLite opens files only by name. The copy of a stream is read into memory, marked as having no write-ahead log.
    if (statSync(this.#path).nlink === 0) return openDatabase(readFileSync(this.#path).fill(1, 18, 20));
    return openDatabase(this.#isAtRest ? `${pathToFileURL(this.#path).href}?immutable=1` : this.#path);
  }
}
