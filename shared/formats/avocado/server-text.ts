import { type Fields, tryParseJson } from "../../model/json.ts";
import { Needle } from "../../query/needle.ts";
import { beginsWith, textRecords } from "../../scan/grammar.ts";
import { Byte, Slice } from "../../scan/slice.ts";
import { TimeReader } from "../../scan/time.ts";
import { F } from "./fields.ts";

const PRETTY_HEADER = /^\[((?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d[^\]]*)\] ([A-Za-z]+)(?: \(([^)]*)\))?:? ?(.*)/;

function parsePretty(text: string): Fields {
  const [header, ...entries] = text.split(/\n {4}(?=[^\s\]}][^\n]*?:)/);
  const [, printed, level, pid, msg] = PRETTY_HEADER.exec(header) ?? [];
  const clock = new TimeReader().readClock(Slice.of(printed), 0);
  const values = entries.map((entry) => {
    const colon = entry.indexOf(":");
    const value = entry.slice(colon + 1).trim();
    const parsed = tryParseJson(value);
    return [entry.slice(0, colon), parsed === undefined ? value : parsed];
  });
  const time = Number.isNaN(clock) ? { time: printed } : { clock };
  return { level, ...time, ...(pid && { pid: Number(pid) || pid }), ...Object.fromEntries(values), msg };
}

/** The server's log after `| pino-pretty`: a header, then one indented `key: value` for each field. */
export const pinoPretty = textRecords(Object.values(F), {
  start: PRETTY_HEADER,
  mayStart: beginsWith("["),
  parse: parsePretty,
  continues: (line) => line.bytes[line.start] === Byte.Space,
});

const STRIP_WARNING = "Planner generated an unsupported prop; stripped before apply";
const STRIPPED = new Needle(STRIP_WARNING.toLowerCase());

function parseInspected(text: string): Fields {
  const values = [...text.matchAll(/\b(\w+):\s*(?:'([^'\n]*)'|\[([^[\]]*)\])/g)].map(([, key, single, list]) => [
    key,
    single ?? [...list.matchAll(/'([^']*)'/g)].map(([, item]) => item),
  ]);
  return { level: "warn", event: "planner_hallucinated_prop", ...Object.fromEntries(values), msg: STRIP_WARNING };
}

/** The stripped-prop warning as the site's own log prints it: the message, then a JavaScript object. */
export const inspectedWarning = textRecords(Object.values(F), {
  start: new RegExp(`^(?!\\s*\\{").{0,80}${STRIP_WARNING}`),
  mayStart: (line) => STRIPPED.indexIn(line, line.start, line.end) >= 0,
  parse: parseInspected,
  continues: (line) => /^[\s{}]/.test(line.head()),
});
