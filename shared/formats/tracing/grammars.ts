import { asFields, type Fields, omit, parseJson } from "../../model/json.ts";
import { beginsWith, type Grammar, jsonLines, textRecords } from "../../scan/grammar.ts";
import type { KnownEvent, TracingFields } from "./fields.ts";
import { tracingText } from "./text-grammar.ts";
import { flatEvent, rustValue } from "./values.ts";

/** A field named `message` makes a second key of that name, which would replace the real message. */
const SECOND_MESSAGE = /("message"\s*:\s*"[^"\\]{0,200}"\s*,\s*)"message"/;

function parseJsonEvent(text: string): Fields {
  const { fields, span: _innermost, ...envelope } = asFields(parseJson(text.replace(SECOND_MESSAGE, '$1"text"')));
  const own = asFields(fields);
  const values = Object.entries(omit(own, ["message", "text"]));
  return flatEvent(
    { ...envelope, message: own.message ?? envelope.message, text: own.text },
    values.map(([key, value]) => [
      key,
      typeof value === "string" && /^(?:Some\(|None$)/.test(value) ? rustValue(value) : value,
    ]),
  );
}

const PANIC_START = /^thread '(.*?)'(?: \(\d+\))? panicked at (.*\S)/;

function parsePanic(text: string): Fields {
  const [firstLine, thread, place = ""] = PANIC_START.exec(text) ?? [""];
  const [message, backtrace] = text
    .slice(firstLine.length)
    .replace(/\nnote: .*$/, "")
    .split("\nstack backtrace:");
  // Before Rust 1.73 the message stood in quotes on the first line.
  const [, quoted, location = place] = /^'(.*)', (\S+)$/.exec(place) ?? [];
  return {
    level: "FATAL",
    thread,
    location: location.replace(/:$/, ""),
    message: quoted ?? message.trim(),
    backtrace: backtrace?.replace(/^\n/, ""),
  };
}

/** The position of the panic's grammar in the list. */
export const PANIC_GRAMMAR = 2;

export function tracingGrammars(F: TracingFields, events: readonly KnownEvent[]): Grammar[] {
  const panic = textRecords([], {
    start: PANIC_START,
    mayStart: beginsWith("t"),
    parse: parsePanic,
    continues: () => true,
    ends: (line) => line.head(6) === "note: ",
  });
  return [
    tracingText(F, events),
    { ...jsonLines(Object.values(F), [F.time, F.level]), parse: parseJsonEvent, impliedKeys: ["text"] },
    panic,
  ];
}
