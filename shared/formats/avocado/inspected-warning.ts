import type { Fields } from "../../model/json.ts";
import { Needle } from "../../query/needle.ts";
import { textRecords } from "../../scan/grammar.ts";
import { F } from "./fields.ts";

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
  // Neither a JSON line nor a field of a pino-pretty record that quotes it.
  start: new RegExp(`^(?!\\s*\\{"| {4}).{0,80}${STRIP_WARNING}`),
  mayStart: (line) => STRIPPED.indexIn(line, line.start, line.end) >= 0,
  parse: parseInspected,
  continues: (line) => /^[\s{}]/.test(line.head()),
});
