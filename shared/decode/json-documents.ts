import { type Fields, isFields, type Json, printJson, tryParseJson } from "../model/json.ts";
import { checkRecordLength, MAX_JSON_DEPTH } from "../model/limits.ts";
import { formatCount } from "../model/units.ts";
import { withoutEscapes } from "../scan/clean.ts";
import { Byte } from "../scan/slice.ts";
import type { Rewriter, Rewritten } from "./rewriter.ts";

/** A record that was taken out of a document, and the object there whose line it is cited by. */
export interface Extract {
  record: Json;
  from: Json | undefined;
}

/** For a format that writes many records into one JSON object. */
export interface Documents {
  /** Shows in the head of such a file. It is a promise of nothing: `records` decides. */
  sign: RegExp;
  /** Undefined if the object is not this format's. */
  records(document: Fields): Extract[] | undefined;
}

const INDENTED_OR_LISTED = /^(?:(?!\{|\[(?!\w)).*\r?\n){0,10}?[ \t]*(?:\[\s*\{\s*"|\[\s*\]\s*$|\{[ \t]*\r?\n\s*")/;
/** Room for a banner before the first document. */
const SIGNED_LINES = 20;
const JSON_LINE = /^\s*["{}[\]\d-]/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is what is looked for
const CUT_ESCAPE = /\x1b(?:\[[\d;]*)?$/;
const STRING_STOP = /["\\\n]/g;

/** A document's objects stand in the text in the order that this visits them. */
function linesByObject(document: Json, lines: readonly number[]): Map<Json | undefined, number> {
  const found = new Map<Json | undefined, number>();
  const visit = (value: Json | undefined): void => {
    if (isFields(value)) found.set(value, lines[found.size]);
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) visit(inner);
  };
  visit(document);
  return found;
}

/**
 * JSON objects that are indented, or stand in a list, or hold many records. Whatever lies between them, and whatever
 * turns out to be torn, is passed on as the lines that it was.
 */
export class JsonDocuments implements Rewriter {
  readonly #formats: readonly Documents[];
  #done: Rewritten[] = [];
  #line = 1;
  #isInList = false;
  /** The start of a colour code that the text in hand ends in. */
  #cutEscape = "";
  /** The object or the stray line that is begun, up to the text in hand. */
  #begun = "";
  #begunAt = 0;
  #isStray = false;
  /** The brackets that are open in it, and the line of each object so far. */
  #open: number[] = [];
  #objectLines: number[] = [];
  #isTooDeep = false;
  /** Where the first object of several lines that could not be parsed begins. */
  #invalidAt: number | undefined;
  #isInString = false;
  #isEscaped = false;
  /** The last character outside strings that was not a blank, and the line it stood on. */
  #last = 0;
  #lastLine = 0;

  constructor(formats: readonly Documents[]) {
    this.#formats = formats;
  }

  static recognises(coloured: string, formats: readonly Documents[]): boolean {
    const head = withoutEscapes(coloured);
    const firstLines = head.split("\n", SIGNED_LINES).join("\n");
    if (!INDENTED_OR_LISTED.test(head) && !formats.some(({ sign }) => sign.test(firstLines))) return false;
    const lines = head.split("\n").filter((line) => line.trim() !== "");
    return lines.filter((line) => JSON_LINE.test(line)).length * 2 >= lines.length;
  }

  get damage(): string | undefined {
    const isLong = this.#open.length > 0 && this.#line > this.#begunAt;
    const line = isLong ? this.#begunAt : this.#invalidAt;
    if (line === undefined) return undefined;
    return `The JSON object that begins at line ${formatCount(line)} ${isLong ? "has no end" : "is not valid"}`;
  }

  push(coloured: string): Rewritten[] {
    const whole = this.#cutEscape + coloured;
    this.#cutEscape = CUT_ESCAPE.exec(whole.slice(-32))?.[0] ?? "";
    const text = withoutEscapes(whole.slice(0, whole.length - this.#cutEscape.length));
    for (let at = 0; at < text.length; ) {
      if (this.#open.length > 0) at = this.#readObject(text, at);
      else at = this.#isStray ? this.#readStray(text, at) : this.#readBetween(text, at);
    }
    checkRecordLength(this.#begun.length, this.#begunAt);
    const done = this.#done;
    this.#done = [];
    return done;
  }

  rest(): Rewritten | undefined {
    return this.#begun === "" ? undefined : { text: this.#begun.replace(/\r?\n\s*/g, " "), line: this.#begunAt };
  }

  #readBetween(text: string, at: number): number {
    const code = text.charCodeAt(at);
    if (code === Byte.Newline) this.#line++;
    if (code <= Byte.Space || (this.#isInList && code === Byte.Comma)) return at + 1;
    if (this.#isInList && code === Byte.CloseBracket) {
      this.#isInList = false;
      return at + 1;
    }
    this.#begunAt = this.#line;
    this.#begun = text[at];
    this.#isStray = code !== Byte.OpenBrace;
    if (!this.#isStray) this.#enter(code);
    return at + 1;
  }

  #readStray(text: string, at: number): number {
    // A bracket opens a list of records, unless words follow it, as in "[info] starting".
    if (this.#begun === "[" && /[\s{\]]/.test(text[at])) {
      this.#isInList = true;
      this.#isStray = false;
      this.#begun = "";
      return at;
    }
    const end = text.indexOf("\n", at);
    this.#begun += text.slice(at, end < 0 ? undefined : end);
    if (end >= 0) this.#passOn();
    return end < 0 ? text.length : end;
  }

  #readObject(text: string, start: number): number {
    let at = start;
    let isTorn = false;
    while (at < text.length && this.#open.length > 0 && !isTorn) {
      if (this.#isInString) {
        at = this.#skipString(text, at);
        isTorn = this.#isInString && text[at] === "\n";
        continue;
      }
      const code = text.charCodeAt(at);
      isTorn = code === Byte.OpenBrace && this.#line > this.#lastLine && !this.#expectsValue(text[at - 1]);
      if (isTorn) break;
      at++;
      if (code === Byte.Newline) this.#line++;
      else if (code === Byte.OpenBrace || code === Byte.OpenBracket) this.#enter(code);
      else if (code > Byte.Space) {
        if (code === Byte.CloseBrace || code === Byte.CloseBracket) this.#open.pop();
        this.#isInString = code === Byte.Quote;
        this.#last = code;
        this.#lastLine = this.#line;
      }
    }
    this.#begun += text.slice(start, at);
    if (isTorn) this.#passOn();
    else if (this.#open.length === 0) this.#finish();
    return at;
  }

  /** Stops after the closing quote, at a line break, or where the text ends. */
  #skipString(text: string, from: number): number {
    for (let at = from; at < text.length; ) {
      if (this.#isEscaped && text[at] !== "\n") at++;
      this.#isEscaped = false;
      STRING_STOP.lastIndex = at;
      if (!STRING_STOP.test(text)) break;
      at = STRING_STOP.lastIndex;
      if (text[at - 1] === "\n") return at - 1;
      this.#isEscaped = text[at - 1] === "\\";
      this.#isInString = this.#isEscaped;
      if (!this.#isInString) return at;
    }
    return text.length;
  }

  /** Whether an object may begin on a new line. If not, it is the next record, and this one was torn. */
  #expectsValue(before: string | undefined): boolean {
    if (this.#last === Byte.Colon) return (before ?? this.#begun.at(-1)) !== "\n";
    return this.#open.at(-1) === Byte.OpenBracket && (this.#last === Byte.Comma || this.#last === Byte.OpenBracket);
  }

  #enter(bracket: number): void {
    if (this.#open.push(bracket) > MAX_JSON_DEPTH) this.#isTooDeep = true;
    if (bracket === Byte.OpenBrace) this.#objectLines.push(this.#line);
    this.#last = bracket;
    this.#lastLine = this.#line;
  }

  #finish(): void {
    const document = this.#isTooDeep ? undefined : tryParseJson(this.#begun);
    if (!isFields(document)) {
      if (this.#line > this.#begunAt) this.#invalidAt ??= this.#begunAt;
      this.#passOn();
      return;
    }
    const line = this.#begunAt;
    const isOneLine = this.#line === line;
    const extracts = this.#formats.reduce<Extract[] | undefined>(
      (found, format) => found ?? format.records(document),
      undefined,
    );
    const lines = extracts && !isOneLine ? linesByObject(document, this.#objectLines) : undefined;
    if (!extracts) this.#done.push({ text: isOneLine ? this.#begun : printJson(document), line });
    for (const { record, from } of extracts ?? [])
      this.#done.push({ text: printJson(record), line: lines?.get(from) ?? line });
    this.#reset();
  }

  #passOn(): void {
    for (const [at, text] of this.#begun.trimEnd().split("\n").entries())
      this.#done.push({ text, line: this.#begunAt + at });
    this.#reset();
  }

  #reset(): void {
    this.#begun = "";
    this.#open = [];
    this.#objectLines = [];
    this.#isStray = this.#isInString = this.#isEscaped = this.#isTooDeep = false;
  }
}
