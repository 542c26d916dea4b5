import { doubled } from "../model/table.ts";
import { type Batch, RECORD_WIDTH, type Tray, trayFor } from "./batch.ts";
import { Captures, UNPARSED_LAYOUT } from "./captures.ts";
import { Cleaner, placesBeforeCleaning, skipLeadingJunk } from "./clean.ts";
import { type Field, MAX_FIELDS } from "./fields.ts";
import type { Grammar } from "./grammar.ts";
import type { Reading } from "./pieces.ts";
import { Byte, PADDING, Slice, skipBlanks, WORKBENCH, WORKBENCH_BYTES } from "./slice.ts";
import { NO_MATCH, Templates } from "./templates.ts";

/** Shapes learned from one chunk. Where no two lines are alike, learning more would only cost time. */
const MAX_LESSONS = 64;

/** Splits bytes into records and captures their declared fields. It keeps nothing between chunks but caches. */
export class Scanner {
  readonly #grammars: readonly Grammar[];
  readonly #captures: Captures;
  readonly #templates: Templates;
  readonly #cleaner = new Cleaner();
  #records = new Uint32Array();
  #count = 0;
  #line = 0;
  #lessonsLeft = 0;
  /** The grammar of the last record while more lines may join it. */
  #open: Grammar | undefined;
  #beganTypically = false;
  /** Where the last of the lines that it gained ends, and the last that may hold a field; 0 if there is none. */
  #gainedEnd = 0;
  #fieldsEnd = 0;

  constructor(fields: readonly Field[], grammars: readonly Grammar[]) {
    this.#grammars = grammars;
    this.#captures = new Captures(fields);
    this.#templates = new Templates(this.#captures);
  }

  /**
   * `buffer` needs `PADDING` after `length`, and is best the workbench itself. With `isMidFile`, all before the first
   * record is left to the caller.
   */
  scan(
    buffer: Uint8Array,
    length: number,
    isMidFile: boolean,
    zone?: string,
    tray: Tray = trayFor(Math.min(length, WORKBENCH_BYTES), ArrayBuffer),
  ): Batch {
    const captures = this.#captures;
    const chunk = length <= WORKBENCH_BYTES ? WORKBENCH : new Slice(buffer);
    if (buffer.buffer !== chunk.bytes.buffer) chunk.bytes.set(buffer.subarray(0, length + PADDING));
    chunk.bytes[length] = Byte.Newline;
    captures.startBatch(zone, tray.values);
    this.#records = tray.records;
    this.#count = 0;
    this.#lessonsLeft = chunk === WORKBENCH ? MAX_LESSONS : 0;
    this.#templates.startBatch();

    this.#line = 0;
    this.#open = undefined;
    this.#gainedEnd = this.#fieldsEnd = 0;
    const start = isMidFile ? this.#firstRecord(chunk, length) : 0;

    // The last line may be cut short, so it is read apart and what was settled before it is noted.
    const lastLine = length === 0 ? 0 : buffer.lastIndexOf(Byte.Newline, length - 1) + 1;
    for (let at = start; at >= 0 && at < lastLine; ) {
      const unknown = chunk === WORKBENCH ? this.#readKnownLines(at, lastLine) : at;
      if (unknown > at) this.#openRecord(this.#records[this.#count * RECORD_WIDTH - 2], true);
      at = unknown < lastLine ? this.#readLine(chunk, unknown, buffer.indexOf(Byte.Newline, unknown)) : unknown;
    }
    const settled = this.#count - (this.#open ? 1 : 0);
    const [resumeOffset, resumeLine] = this.#open
      ? this.#records.subarray(settled * RECORD_WIDTH)
      : [lastLine, this.#line];
    this.#lessonsLeft = 0;
    if (!isMidFile && lastLine < length) this.#readLine(chunk, lastLine, length);
    this.#finishRecord(chunk);

    return {
      startLine: 0,
      length,
      lineCount: this.#line,
      records: this.#records.subarray(0, this.#count * RECORD_WIDTH),
      layouts: new Int32Array(captures.layouts),
      values: captures.values.subarray(0, captures.length),
      symbols: captures.symbols.texts,
      firstBareTime: captures.firstBareTime,
      settled,
      resumeOffset,
      resumeLine,
    };
  }

  #clean(chunk: Slice, start: number, end: number): Slice {
    return this.#cleaner.clean(chunk, skipLeadingJunk(chunk.bytes, start), end);
  }

  #grammarOf(layout: number): Grammar {
    return this.#grammars[this.#captures.layouts[layout + MAX_FIELDS] - 1];
  }

  #firstRecord(chunk: Slice, length: number): number {
    this.#captures.reserve();
    let at = chunk.bytes.indexOf(Byte.Newline) + 1;
    for (let end = 0; at < length; at = end + 1) {
      end = chunk.bytes.indexOf(Byte.Newline, at);
      if (end === length) break;
      if (chunk === WORKBENCH && this.#templates.match(at) !== NO_MATCH) return at;
      this.#captures.forgetAttempt();
      const line = this.#clean(chunk, at, end);
      if (this.#grammars.some((grammar) => grammar.read(line))) return at;
    }
    return -1;
  }

  /** The fast way. Returns the start of the first line whose shape is not known. */
  #readKnownLines(start: number, limit: number): number {
    const captures = this.#captures;
    const templates = this.#templates;
    let at = start;
    while (at < limit) {
      captures.reserve();
      const firstValue = captures.length;
      const end = templates.match(at);
      if (end === NO_MATCH || end >= limit) break;
      if (this.#gainedEnd > 0) this.#finishRecord(WORKBENCH);
      this.#addRecord(at, this.#line, templates.layout, firstValue);
      this.#line += templates.lines;
      at = end + 1;
    }
    return at;
  }

  /** The slow way: asks each grammar, and leaves the line's shape for the fast one. Returns the next line's start. */
  #readLine(chunk: Slice, start: number, end: number): number {
    const line = this.#clean(chunk, start, end);
    const number = this.#line++;
    this.#captures.forgetAttempt();
    let grammar = 0;
    let reading: Reading | undefined;
    while (!reading && grammar < this.#grammars.length) reading = this.#grammars[grammar++].read(line);
    if (!reading && skipBlanks(line.bytes, line.start) >= line.end) {
      // Learning stray blank lines would only double the shapes of one-line records.
      if (this.#gainedEnd > 0) this.#gainedEnd = end;
    } else if (!reading && this.#open?.continues?.(line)) {
      this.#gainedEnd = end;
      if (this.#fieldsEnd > 0 || !this.#open.addsNoField?.(line)) this.#fieldsEnd = end;
      if (this.#open.ends?.(line)) this.#open = undefined;
    } else {
      this.#learn(chunk, start, end, grammar, reading);
      const firstValue = this.#captures.length;
      const layout = reading ? this.#captures.takeAll(grammar, reading.pieces) : UNPARSED_LAYOUT;
      this.#finishRecord(chunk);
      this.#addRecord(start, number, layout, firstValue);
      this.#openRecord(layout, reading?.isTypical === true);
    }
    return end + 1;
  }

  #learn(chunk: Slice, start: number, end: number, grammar: number, reading: Reading | undefined): void {
    if (!reading?.isTypical || this.#lessonsLeft === 0 || skipLeadingJunk(chunk.bytes, start) !== start) return;
    this.#lessonsLeft--;
    this.#templates.learn(start, end, grammar, reading.pieces, placesBeforeCleaning(chunk, start, end));
  }

  #openRecord(layout: number, isTypical: boolean): void {
    this.#beganTypically = isTypical;
    const grammar = layout === UNPARSED_LAYOUT ? undefined : this.#grammarOf(layout);
    this.#open = grammar?.continues ? grammar : undefined;
  }

  #addRecord(offset: number, line: number, layout: number, firstValue: number): void {
    const at = this.#count++ * RECORD_WIDTH;
    if (at === this.#records.length) this.#records = doubled(this.#records);
    const records = this.#records;
    records[at] = offset;
    records[at + 1] = line;
    records[at + 2] = layout;
    records[at + 3] = firstValue;
  }

  /** A record that gained lines is read again if they may hold fields, and may leave a longer shape. */
  #finishRecord(chunk: Slice): void {
    const gainedEnd = this.#gainedEnd;
    const fieldsEnd = this.#fieldsEnd;
    if (gainedEnd === 0) return;
    this.#gainedEnd = this.#fieldsEnd = 0;
    const captures = this.#captures;
    const last = (this.#count - 1) * RECORD_WIDTH;
    const offset = this.#records[last];
    const number = captures.layouts[this.#records[last + 2] + MAX_FIELDS];
    const { read, laterLines } = this.#grammars[number - 1];
    if (fieldsEnd > 0) {
      const reading = read(this.#clean(chunk, offset, fieldsEnd));
      if (laterLines === "read") this.#learn(chunk, offset, gainedEnd, number, reading);
      this.#records[last + 3] = captures.length;
      this.#records[last + 2] = captures.takeAll(number, reading?.pieces ?? []);
    } else if (laterLines === "fixed" && this.#beganTypically && this.#lessonsLeft > 0) {
      const firstLine = this.#clean(chunk, offset, chunk.bytes.indexOf(Byte.Newline, offset));
      this.#learn(chunk, offset, gainedEnd, number, read(firstLine));
    }
  }
}
