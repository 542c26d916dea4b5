import type { EventIndex } from "../../model/event-index.ts";
import { asFields, asText, type Fields, omit } from "../../model/json.ts";
import { Level } from "../../model/level.ts";
import { warn } from "../../model/phrase.ts";
import { Status, StepKind } from "../../model/step.ts";
import { formatCount } from "../../model/units.ts";
import { cluesFor } from "../../rules/lookup.ts";
import { hashBytes } from "../../scan/interner.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { Slice } from "../../scan/slice.ts";
import type { Conversations } from "../format.ts";
import { ID_FIELDS, ID_KEYS } from "./keys.ts";
import { describeRequest, explain, messageIn, particulars } from "./summaries.ts";

/** A busy server's log has millions of ids, and a list or tree of them all would cost more than the rest of its index. */
export const MAX_GROUPED_RECORDS = 100_000;
export const GROUPING_STOPPED = "grouping_stopped";
export const GROUPING_LIMIT = `only the first ${formatCount(MAX_GROUPED_RECORDS)} records with an id are grouped into requests`;
/** Its beginning is enough for a title, and for a query. */
const LONG_ID = /^([\da-f]{8})[\da-f-]{8,}$/i;

export interface Grouping {
  /** How many records with an id have been met, up to one past the limit. */
  grouped: number;
}

/** logfmt's ids are hashed with their quotes. */
const [EMPTY, EMPTY_QUOTES] = ["", '""'].map(Slice.of).map(({ view, end }) => hashBytes(view, 0, end));

/** Decoding each id, as a symbol would need, more than doubles the time to open a busy server's log. */
function hashOfId(record: ScannedRecord): number {
  for (let at = 0; at < ID_FIELDS.length; at++) {
    const hash = record.number(ID_FIELDS[at]);
    if (hash >= 0 && hash !== EMPTY && hash !== EMPTY_QUOTES) return hash;
  }
  return Number.NaN;
}

function idIn(fields: Fields): string {
  const values = ID_KEYS.map((key) => (key === "req.id" ? (fields[key] ?? asFields(fields.req).id) : fields[key]));
  return asText(values.find((value) => typeof value !== "object" && (value ?? "") !== ""));
}

/** Makes a classified record a step of the request that it names. */
export function group(state: Grouping, record: ScannedRecord, index: EventIndex): void {
  const hash = state.grouped > MAX_GROUPED_RECORDS ? Number.NaN : hashOfId(record);
  if (Number.isNaN(hash)) return;
  const { row } = record;
  const { level, durationMs } = index.events;
  const status = level[row] >= Level.Error ? Status.Failed : Status.Unknown;
  if (++state.grouped > MAX_GROUPED_RECORDS) index.addClue(GROUPING_STOPPED, row);
  else {
    const request = index.conversation(index.symbols.idOfHash(hash), row);
    const step = index.addFinished(StepKind.Span, request, row, 0, status, durationMs[row]);
    // A timed record is written when its work ends, so the request began before its first record.
    const { start } = index.steps;
    if (start[step] < start[request]) start[request] = start[step];
  }
}

export const requests: Conversations = {
  nouns: { conversation: "request" },
  idOf: ({ first }) => idIn(first),
  title: ({ name, first }) => `${name.replace(LONG_ID, "$1")} ${describeRequest(first) || messageIn(first)}`,
  remark: (index) => cluesFor(index, GROUPING_STOPPED).length > 0 && GROUPING_LIMIT,
  label: ({ first, firstRow, source }) => ({
    name: messageIn(first).slice(0, 80) || "Record",
    words: particulars(omit(first, ID_KEYS)),
    badges: [source.index.events.level[firstRow] === Level.Warn && warn("warning")],
  }),
  explain: ({ first, kind }) => (kind === StepKind.Conversation ? [] : explain(first)),
  message: () => ({}),
};
