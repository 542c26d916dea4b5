import { Table } from "../model/table.ts";
import { Captures } from "./captures.ts";
import { Cleaner, placesBeforeCleaning, skipLeadingJunk } from "./clean.ts";
import { type Field, MAX_FIELDS } from "./fields.ts";
import type { Grammar } from "./grammar.ts";
import { Interner } from "./interner.ts";
import { Byte, Slice, skipBlanks } from "./slice.ts";
import { NO_MATCH, Templates } from "./templates.ts";

/** The records of one chunk. Offsets count from the chunk's start and lines from `start`, both from 0. */
export interface Batch {
  /** Where reading began, or -1 if the chunk was cut from the middle of a file and no record starts in it. */
  start: number;
  length: number;
  lineCount: number;
  /** Four numbers a record: offset, line, one more than its grammar's position (0: unparsed), its fields as bits. */
  records: Uint32Array<ArrayBuffer>;
  /** The values of those fields, record after record, lowest slot first. */
  values: Float64Array<ArrayBuffer>;
  symbols: string[];
  /** How many records are final. Later bytes may change the others, so reading resumes at the first of those. */
  settled: number;
  resumeOffset: number;
  resumeLine: number;
}

export const RECORD_WIDTH = 4;

/** Shapes learned from one chunk. Where no two lines are alike, learning more would only cost time. */
const MAX_LESSONS = 64;

class Output extends Table {
  records = new Uint32Array();
  values = new Float64Array();
}

/** Splits bytes into records and captures their declared fields. It keeps nothing between chunks but caches. */
export class Scanner {
  readonly #grammars: readonly Grammar[];
  readonly #captures: Captures;
  /** For the record before the current line, whose own captures are still waiting. */
  readonly #recaptures: Captures;
  readonly #templates: Templates;
  readonly #cleaner = new Cleaner();
  readonly #output = new Output();
  #recordsEnd = 0;
  #valuesEnd = 0;
  #lastValuesStart = 0;
  #lessonsLeft = 0;

  constructor(fields: readonly Field[], grammars: readonly Grammar[]) {
    this.#grammars = grammars;
    const symbols = new Interner();
    this.#captures = new Captures(fields, symbols);
    this.#recaptures = new Captures(fields, symbols);
    this.#templates = new Templates(this.#captures);
  }

  /** `buffer` needs `PADDING` after `length`. With `isMidFile`, all before the first record is left to the caller. */
  scan(buffer: Uint8Array, length: number, isMidFile: boolean): Batch {
    buffer[length] = Byte.Newline;
    const chunk = new Slice(buffer);
    this.#captures.symbols.reset();
    this.#recordsEnd = this.#valuesEnd = 0;
    this.#lessonsLeft = MAX_LESSONS;

    let at = isMidFile ? buffer.indexOf(Byte.Newline) + 1 : 0;
    let start = isMidFile ? -1 : 0;
    let lineNumber = 0;
    /** The grammar of the last record while more lines may join it, and where the last of those ended. */
    let open: Grammar | undefined;
    let openEnd = 0;
    let settled = 0;
    let resumeOffset = 0;
    let resumeLine = 0;

    for (let end = 0; at < length; at = end + 1) {
      end = this.#templates.match(chunk, at);
      let { grammar } = this.#templates;
      let oddLine: Slice | undefined;
      if (end === NO_MATCH) {
        end = buffer.indexOf(Byte.Newline, at);
        const line = this.#lineAt(chunk, at, end);
        grammar = this.#readLine(line, chunk, at, end);
        if (grammar === 0) oddLine = line;
      }
      if (start < 0) {
        if (oddLine || end === length) continue;
        start = resumeOffset = at;
      }

      const isBlank = oddLine !== undefined && skipBlanks(oddLine.bytes, oddLine.start) >= oddLine.end;
      if (oddLine && !isBlank && open?.continues?.(oddLine)) {
        openEnd = end;
        if (open.ends?.(oddLine)) open = undefined;
      } else if (!isBlank) {
        if (openEnd > 0) this.#rereadLast(chunk, openEnd);
        openEnd = 0;
        this.#addRecord(at, lineNumber, grammar, this.#captures);
        open = grammar > 0 && this.#grammars[grammar - 1].continues ? this.#grammars[grammar - 1] : undefined;
        if (open && end < length) {
          settled = this.#recordsEnd / RECORD_WIDTH - 1;
          resumeOffset = at;
          resumeLine = lineNumber;
        }
      }
      lineNumber++;
      if (!open && end < length) {
        settled = this.#recordsEnd / RECORD_WIDTH;
        resumeOffset = end + 1;
        resumeLine = lineNumber;
      }
    }
    if (openEnd > 0) this.#rereadLast(chunk, openEnd);

    const records = this.#output.records.slice(0, this.#recordsEnd);
    const values = this.#output.values.slice(0, this.#valuesEnd);
    return {
      start,
      length,
      lineCount: lineNumber,
      records,
      values,
      symbols: this.#captures.symbols.texts,
      settled,
      resumeOffset,
      resumeLine,
    };
  }

  #lineAt(chunk: Slice, start: number, end: number): Slice {
    return this.#cleaner.clean(chunk, skipLeadingJunk(chunk.bytes, start), end);
  }

  /** The slow way: asks each grammar, and leaves the line's shape for the fast one. */
  #readLine(line: Slice, chunk: Slice, start: number, end: number): number {
    for (let position = 0; position < this.#grammars.length; position++) {
      const reading = this.#grammars[position].read(line);
      if (!reading) continue;
      this.#captures.takeAll(reading.pieces);
      if (reading.isTypical && this.#lessonsLeft > 0 && skipLeadingJunk(chunk.bytes, start) === start) {
        this.#lessonsLeft--;
        this.#templates.learn(chunk, start, end, position + 1, reading.pieces, placesBeforeCleaning(chunk, start, end));
      }
      return position + 1;
    }
    this.#captures.present = 0;
    return 0;
  }

  #addRecord(offset: number, line: number, grammar: number, { present, values: captured }: Captures): void {
    const output = this.#output;
    output.length = Math.max(this.#recordsEnd, this.#valuesEnd);
    output.reserve(output.length + MAX_FIELDS);
    const { records, values } = output;
    records[this.#recordsEnd++] = offset;
    records[this.#recordsEnd++] = line;
    records[this.#recordsEnd++] = grammar;
    records[this.#recordsEnd++] = present;
    let next = this.#valuesEnd;
    this.#lastValuesStart = next;
    for (let slots = present; slots !== 0; slots &= slots - 1)
      values[next++] = captured[31 - Math.clz32(slots & -slots)];
    this.#valuesEnd = next;
  }

  /** Fields may stand on any line of a record, so one that gained lines is read again. */
  #rereadLast(chunk: Slice, end: number): void {
    this.#recordsEnd -= RECORD_WIDTH;
    this.#valuesEnd = this.#lastValuesStart;
    const { records } = this.#output;
    const offset = records[this.#recordsEnd];
    const grammar = records[this.#recordsEnd + 2];
    this.#recaptures.takeAll(this.#grammars[grammar - 1].read(this.#lineAt(chunk, offset, end))?.pieces ?? []);
    this.#addRecord(offset, records[this.#recordsEnd + 1], grammar, this.#recaptures);
  }
}
