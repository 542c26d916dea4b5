import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import type { Field } from "../../scan/fields.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import type { LogFormat } from "../format.ts";
import { DURATION_FIELDS, F, FIELDS, ID_KEYS, LEVEL_FIELDS, TIME_FIELDS } from "./keys.ts";
import { type LevelScale, PYTHON_LEVELS } from "./levels.ts";
import { type Grouping, group, requests } from "./requests.ts";
import { groupingStopped, loggedError } from "./rules.ts";
import { causeIn, explain, summarize } from "./summaries.ts";

function firstAmount(record: ScannedRecord, candidates: readonly Field[]): number {
  for (let at = 0; at < candidates.length; at++) {
    const amount = record.number(candidates[at]);
    if (amount >= 0) return amount;
  }
  return Number.NaN;
}

function levelIn(record: ScannedRecord, levels: LevelScale): Level {
  let level: Level = Level.Unknown;
  for (let at = 0; at < LEVEL_FIELDS.length && level === Level.Unknown; at++) {
    const candidate = LEVEL_FIELDS[at];
    if (record.has(candidate)) level = record.lookUp(candidate, candidate === F.levelno ? PYTHON_LEVELS : levels);
  }
  return level;
}

/** What all application logs share, however their records are written. */
export function applicationLog(levels: LevelScale): Omit<LogFormat<Grouping>, "id" | "name" | "score" | "grammars"> {
  return {
    storage: "log",
    fields: FIELDS,
    initialState: () => ({ grouped: 0 }),
    fold(state: Grouping, record: ScannedRecord, index: EventIndex): void {
      index.classify(record.row, "record", levelIn(record, levels), firstAmount(record, TIME_FIELDS));
      index.events.durationMs[record.row] = firstAmount(record, DURATION_FIELDS);
      group(state, record, index);
    },
    summarize,
    explain,
    conversations: requests,
    insights: { causeIn },
    requestIdFields: ID_KEYS,
    groupsByRequestId: true,
    rules: [loggedError, groupingStopped],
  };
}
