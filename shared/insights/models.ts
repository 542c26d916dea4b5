import type { SourceReader } from "../model/step-view.ts";
import { NO_STEP, type Row, type StepIndex } from "../model/tables.ts";
import type { ModelRecords } from "./format-insights.ts";
import type { Scope } from "./scope.ts";

/** Models are not in the index, and a producer may name one in every request. */
const MAX_RECORDS_READ = 2000;

export interface ModelChange {
  row: Row;
  from: string;
  to: string;
}

export interface ModelUse {
  names: string[];
  /** Within one conversation, in source order. */
  changes: ModelChange[];
  /** How many of the newest records were read, where that is not all of them. */
  limitedTo: number | null;
}

export function modelUse(source: SourceReader, records: ModelRecords, scope: Scope): ModelUse {
  const { events, steps } = source.index;
  const isCounted = (row: Row): boolean =>
    scope.hasRow(row) || (events.step[row] !== NO_STEP && scope.hasStep(events.step[row]));
  const rows = records.rows(source.index).filter(isCounted);
  const names = new Set<string>();
  const current = new Map<StepIndex, string>();
  const changes: ModelChange[] = [];
  for (const row of rows.slice(-MAX_RECORDS_READ)) {
    const conversation = steps.conversation[events.step[row]];
    for (const name of records.namesAt(source, row).filter(Boolean)) {
      const before = current.get(conversation);
      if (before !== undefined && before !== name) changes.push({ row, from: before, to: name });
      current.set(conversation, name);
      names.add(name);
    }
  }
  return { names: [...names], changes, limitedTo: rows.length > MAX_RECORDS_READ ? MAX_RECORDS_READ : null };
}
