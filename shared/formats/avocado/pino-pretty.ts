import { type Fields, tryParseJson } from "../../model/json.ts";
import { fieldsByPath } from "../../scan/fields.ts";
import { beginsWith, type Grammar, textRecords } from "../../scan/grammar.ts";
import { readScalar } from "../../scan/json-reader.ts";
import { Literal } from "../../scan/literal.ts";
import { Hole, type Piece, piece, type Reading } from "../../scan/pieces.ts";
import { Byte, isLetter, type Slice, skipBlanks } from "../../scan/slice.ts";
import { TimeReader } from "../../scan/time.ts";
import { F } from "./fields.ts";

const HEADER = /^\[((\d{4}[-/]\d\d[-/]\d\d[ Tt])?\d\d:\d\d:\d\d[^\]]*)\] ([A-Za-z]+)(?: \(([^)]*)\))?:? ?(.*)/;

function parse(text: string): Fields {
  const [header, ...entries] = text.split(/\n {4}(?=[^\s\]}][^\n]*?:)/);
  const [, printed, date, level, pid, msg] = HEADER.exec(header) ?? [];
  const values = entries.map((entry) => {
    const colon = entry.indexOf(":");
    const value = entry.slice(colon + 1).trim();
    const parsed = tryParseJson(value);
    return [entry.slice(0, colon), parsed === undefined ? value : parsed];
  });
  const time = date ? { time: printed } : { clock: printed };
  return { level, ...time, ...(pid && { pid: Number(pid) || pid }), ...Object.fromEntries(values), msg };
}

const anyRecord = textRecords(Object.values(F), {
  start: HEADER,
  mayStart: beginsWith("["),
  parse,
  continues: (line) => line.bytes[line.start] === Byte.Space,
});

const WANTED = fieldsByPath(Object.values(F));
/** In ASCII alone, so that its length is that of its bytes. */
const AFTER_TIME = /^\] ([A-Za-z]+)(?: \([ -(*-~]*\))?:/;
const INDENT = new Literal("    ");
const times = new TimeReader();

function readUsualHeader(record: Slice): Reading | undefined {
  const start = record.start + 1;
  const hasDate = times.skip(record, start) >= 0;
  if (!hasDate && Number.isNaN(times.readClock(record, start))) return undefined;
  const { end } = times;
  const [rest, level] = AFTER_TIME.exec(record.text(end, Math.min(record.end, end + 100))) ?? [];
  if (rest === undefined || record.bytes[end] !== Byte.CloseBracket) return undefined;
  const pieces = [
    hasDate ? piece(record, start, end, Hole.Time, F.time) : piece(record, start, end, Hole.Clock, F.clock),
    piece(record, end + 2, end + 2 + level.length, Hole.Fixed, F.level),
    restOfLine(record, end + rest.length),
  ];
  return { pieces, isTypical: true };
}

function restOfLine(record: Slice, start: number): Piece {
  return piece(record, start, record.bytes.indexOf(Byte.Newline, start), Hole.Rest);
}

/** Where each declared field is one JSON value on its own line, the record has a shape that can be learned. */
function readUsual(record: Slice): Reading | undefined {
  const { bytes, view } = record;
  const reading = bytes[record.start] === Byte.OpenBracket ? readUsualHeader(record) : undefined;
  let isInField = false;
  for (let end = bytes.indexOf(Byte.Newline, record.start); reading && end < record.end; ) {
    const start = end + 1;
    end = bytes.indexOf(Byte.Newline, start);
    const first = skipBlanks(bytes, start);
    if (first === end) continue;
    if (!INDENT.standsAt(view, start)) return undefined;
    if (first > start + INDENT.length || bytes[first] === Byte.CloseBrace || bytes[first] === Byte.CloseBracket) {
      // Any text after a brace could make the line a JSON record of its own.
      if (bytes[first] !== Byte.OpenBrace) reading.pieces.push(restOfLine(record, first + 1));
      if (isInField) return undefined;
      continue;
    }
    const colon = first + bytes.subarray(first, end).indexOf(Byte.Colon);
    if (!isLetter(bytes[first]) || colon < first) return undefined;
    const field = WANTED.get(record.text(first, colon));
    isInField = field !== undefined;
    if (!field) reading.pieces.push(restOfLine(record, colon + 1));
    else if (reading.pieces.some((earlier) => earlier.field === field)) return undefined;
    else if (readScalar(record, skipBlanks(bytes, colon + 1), field, reading) !== end) return undefined;
  }
  return reading;
}

/** The server's log after `| pino-pretty`: a header, then one indented `key: value` for each field. */
export const pinoPretty: Grammar = {
  ...anyRecord,
  read: (record) => readUsual(record) ?? anyRecord.read(record),
  laterLines: "read",
};
