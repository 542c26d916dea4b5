import { textSection } from "../../model/detail.ts";
import type { Fields } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { bad, good, muted, phrase, plain } from "../../model/phrase.ts";
import { declareFields, field } from "../../scan/fields.ts";
import { textRecords } from "../../scan/grammar.ts";
import type { LogFormat } from "../format.ts";
import { countLines } from "../scoring.ts";

const F = declareFields({ level: field("symbol", "level"), status: field("number", "status") });
const fields = Object.values(F);

const CONSOLE_ENTRY =
  /^\[(log|info|debug|verbose|warning|error|exception|trace|assert|dir|dirxml|table|clear|count|timeend|profile|profileend|startgroup|startgroupcollapsed|endgroup)\](?: |$)/;
const NETWORK_ENTRY = /^(?:(\d{1,3}) ([a-z][a-z+.-]*:\S.*)|FAILED \((.*?) request\) — (.*))/;
const CONSOLE_GRAMMAR = 0;

function parseConsole(entry: string): Fields {
  const [tag, level] = CONSOLE_ENTRY.exec(entry) ?? [""];
  return { level, text: entry.slice(tag.length) };
}

function parseNetwork(entry: string): Fields {
  const [, status, url, type, error] = NETWORK_ENTRY.exec(entry) ?? [];
  return status ? { status: Number(status), url } : { type, error };
}

/** The console and network files that Chatty's browser tools leave in a workspace. */
export const chattyBrowserDump: LogFormat<null> = {
  id: "chatty-browser",
  name: "Chatty browser dump",
  storage: "log",
  score(sample) {
    const entries =
      countLines(sample, new RegExp(CONSOLE_ENTRY, "gm")) + countLines(sample, new RegExp(NETWORK_ENTRY, "gm"));
    return entries * 2 > countLines(sample, /^\S/gm) ? 25 : 0;
  },
  fields,
  grammars: [
    textRecords(fields, { start: CONSOLE_ENTRY, parse: parseConsole, continues: () => true }),
    textRecords(fields, { start: NETWORK_ENTRY, parse: parseNetwork }),
  ],
  initialState: () => null,
  fold(_state, record, index) {
    if (record.grammar === CONSOLE_GRAMMAR) {
      index.classify(record.row, "console", record.level(F.level) || Level.Info, Number.NaN);
    } else index.classify(record.row, "network", record.number(F.status) < 400 ? Level.Info : Level.Error, Number.NaN);
  },
  summarize({ text, status, url, type, error }, kind) {
    if (kind === "console") return phrase(plain(text));
    return status === undefined
      ? phrase(bad("failed"), plain(error), muted(type))
      : phrase((Number(status) < 400 ? good : bad)(status), plain(url));
  },
  explain: ({ text }) => textSection("Message", text, "code"),
};
