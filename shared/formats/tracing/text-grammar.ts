import type { Fields } from "../../model/json.ts";
import { Choices } from "../../scan/choices.ts";
import { fieldsByPath } from "../../scan/fields.ts";
import type { Grammar } from "../../scan/grammar.ts";
import { Literal } from "../../scan/literal.ts";
import { Hole, isBoolean, piece, type Reading } from "../../scan/pieces.ts";
import { Byte, isDigit, Slice } from "../../scan/slice.ts";
import { skipWord } from "../../scan/templates.ts";
import { type Body, BodySplitter, PLAIN, PRETTY } from "./body.ts";
import { ENVELOPE, type KnownEvent, type TracingFields } from "./fields.ts";
import { type Header, readHeader } from "./header.ts";
import { flatEvent, rustValue } from "./values.ts";

/** Cargo prints these between runs. They have no time, but do not continue the event before them. */
const CARGO_LINE =
  /^ +(?:Compiling|Finished|Running|Blocking|Checking|Downloading|Downloaded|Updating|Locking) \S|^error: process didn't exit/;
const PRETTY_TRAILER = /\n {4}(?:at ((?:[^ \n]+|.+:\d+)(?: on .*)?)|in (.*))$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: tracing prints keys in italics
const ITALIC_WORD = /\x1b\[3m([\w.]+)\x1b\[0m/g;

interface Trailer {
  bodyEnd: number;
  location?: string;
  spans: string[];
}

/** The pretty form ends each event with where it was logged and the spans it was in. */
function readTrailer(record: Slice, { isPretty, bodyStart }: Header): Trailer {
  const trailer: Trailer = { bodyEnd: record.end, spans: [] };
  while (isPretty && trailer.location === undefined) {
    const lineStart = record.bytes.lastIndexOf(Byte.Newline, trailer.bodyEnd - 1);
    const match = lineStart > record.start && PRETTY_TRAILER.exec(record.text(lineStart, trailer.bodyEnd).trimEnd());
    if (!match) break;
    trailer.bodyEnd = lineStart;
    if (match[1]) trailer.location = match[1];
    else trailer.spans.push(match[2]);
  }
  while (trailer.bodyEnd > bodyStart && record.bytes[trailer.bodyEnd - 1] <= Byte.Space) trailer.bodyEnd--;
  return trailer;
}

const AT = new Literal("    at ");

/** The usual line of that trailer: a file and a line, with no blank after which a field could stand. */
function isLocation({ bytes, view, start, end }: Slice): boolean {
  let at = start + AT.length;
  if (!AT.standsAt(view, start)) return false;
  while (bytes[at] > Byte.Space) at++;
  return at === end;
}

/** tracing-subscriber's full, compact and pretty forms. */
export function tracingText(F: TracingFields, events: readonly KnownEvent[]): Grammar {
  const messages = new Choices(events.map(({ message }) => message));
  const wanted = fieldsByPath(Object.values(F));

  function readBody(record: Slice, header: Header, end: number, trueKeys?: Set<string>): Body & { event?: KnownEvent } {
    const event = events[messages.at(record, header.bodyStart)];
    const splitter = new BodySplitter(record, end, header.isPretty ? PRETTY : PLAIN, trueKeys);
    return { event, ...splitter.split(header.bodyStart, event) };
  }

  /**
   * For an unknown message. Not if it has a digit, since it will hardly come again; nor if a value after it could
   * change how it reads, by closing its quote or by completing a known message.
   */
  function isWorthLearning(record: Slice, start: number, end: number): boolean {
    for (let at = start; at < end; at++) if (isDigit(record.bytes[at]) || record.bytes[at] === Byte.Quote) return false;
    const message = record.text(start, end);
    return !events.some((known) => known.message.startsWith(message));
  }

  function read(record: Slice): Reading | undefined {
    const header = readHeader(record);
    if (!header) return undefined;
    const pieces = [
      piece(record, ...header.time, Hole.Time, F.time),
      piece(record, ...header.level, Hole.Fixed, F.level),
      piece(record, ...header.target, Hole.Fixed, F.target),
    ];
    const hasSpans = header.spans[0] < header.spans[1];
    if (events.length === 0) {
      pieces.push(piece(record, header.bodyStart, record.end, Hole.Rest));
      return { pieces, isTypical: !hasSpans && !header.isAmbiguous && header.bodyStart < record.end };
    }
    const { event, messageEnd, pairs } = readBody(record, header, readTrailer(record, header).bodyEnd);
    pieces.push(piece(record, header.bodyStart, messageEnd, Hole.Fixed, F.message));
    const isPlain = event
      ? event.message.length === messageEnd - header.bodyStart
      : !header.isAmbiguous && isWorthLearning(record, header.bodyStart, messageEnd);
    let isTypical = isPlain && !hasSpans;
    // Free text runs to the last mention of a key, even to one within a string.
    const hasFreeText = event !== undefined && (event.hasText === true || event.keys.includes("%"));
    for (const { key, value } of pairs) {
      const [start, end] = value;
      const named = wanted.get(`fields.${key}`);
      const field = named && pieces.some((earlier) => earlier.field === named) ? undefined : named;
      const hole = isBoolean(record, start, end) ? Hole.Fixed : hasFreeText ? Hole.Word : Hole.Phrase;
      pieces.push(piece(record, start, end, hole, field));
      isTypical &&= hole === Hole.Fixed || skipWord(record, start, !hasFreeText) === end;
    }
    return { pieces, isTypical };
  }

  function parse(text: string, raw: string): Fields {
    const record = Slice.of(text);
    const header = readHeader(record);
    if (!header) return { text };
    const trailer = readTrailer(record, header);
    const isColoured = raw.includes("\x1b[2m") && !header.isPretty;
    const trueKeys = isColoured ? new Set([...raw.matchAll(ITALIC_WORD)].map(([, key]) => key)) : undefined;
    const { event, messageEnd, pairs } = readBody(record, header, trailer.bodyEnd, trueKeys);
    const message = record.text(header.bodyStart, messageEnd);
    const envelope = {
      timestamp: record.text(...header.time),
      level: record.text(...header.level).toUpperCase(),
      target: record.text(...header.target),
      message: event?.hasText ? event.message : message,
      text: event?.hasText ? message.slice(event.message.length + (header.isPretty ? 2 : 1)) : undefined,
      spans: record.text(...header.spans) || trailer.spans.join(":") || undefined,
      location: trailer.location,
    };
    return flatEvent(
      envelope,
      pairs.map(({ key, value }) => [key, rustValue(record.text(...value))]),
    );
  }

  return {
    read,
    parse,
    impliedKeys: ENVELOPE,
    continues: (line) => isLocation(line) || !CARGO_LINE.test(line.head(60)),
    addsNoField: isLocation,
    laterLines: "fixed",
  };
}
