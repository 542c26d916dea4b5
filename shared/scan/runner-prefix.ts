import type { Grammar } from "./grammar.ts";
import { Byte, Slice } from "./slice.ts";

/** What pnpm (`apps/web dev: `), Turborepo (`web:dev: `) and Docker Compose (`web-1  | `) put before each line. */
const PREFIX = /^(?:[\w@./-]+[ :][\w:-]+:|[\w.-]+ +\|)(?: |$)/;
const EVERY_PREFIX = new RegExp(PREFIX, "gm");

function prefixLength(line: Slice): number {
  const first = line.bytes[line.start];
  const isBare = first === Byte.OpenBrace || first === Byte.OpenBracket || first === Byte.Space;
  return isBare ? 0 : (PREFIX.exec(line.head(120))?.[0].length ?? 0);
}

/** The same grammar, for a program that may run under a task runner. */
export function underRunner(grammar: Grammar): Grammar {
  const { continues } = grammar;
  return {
    ...grammar,
    read(record) {
      const length = prefixLength(record);
      if (length > 0 && continues && record.bytes.indexOf(Byte.Newline, record.start) < record.end) {
        const reading = grammar.read(Slice.of(record.text().replace(EVERY_PREFIX, "")));
        return reading && { ...reading, isTypical: false };
      }
      record.start += length;
      const reading = grammar.read(record);
      record.start -= length;
      return reading;
    },
    continues:
      continues &&
      ((line) => {
        const length = prefixLength(line);
        line.start += length;
        const belongs = continues(line);
        line.start -= length;
        return belongs;
      }),
    parse: (text, raw) => grammar.parse(PREFIX.test(text) ? text.replace(EVERY_PREFIX, "") : text, raw),
  };
}
