import { StepKind } from "../model/step.ts";
import type { SourceReader } from "../model/step-view.ts";
import { NO_STEP, type Row, type StepIndex } from "../model/tables.ts";
import { mapEach, type Work } from "../model/work.ts";
import type { ModelRecords } from "./format-insights.ts";
import type { Scope } from "./scope.ts";

/** Where models are not in the index, a producer may still name one in every request. */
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

/** A model's name at a row, and whose model it is: a conversation's or a sub-agent's. */
type Naming = [row: Row, user: StepIndex, name: string];

function* namedInUsage(source: SourceReader, scope: Scope): Generator<Naming> {
  const { usage, steps, symbols } = source.index;
  for (let entry = 0; entry < usage.length; entry++) {
    const step = usage.step[entry];
    if (usage.model[entry] === 0 || !scope.hasStep(step)) continue;
    let user = step;
    while (steps.kind[user] !== StepKind.Subagent && steps.kind[user] !== StepKind.Conversation)
      user = steps.parent[user];
    yield [steps.firstRow[step], user, symbols.texts[usage.model[entry]]];
  }
}

/** Without `records`, the models are those that the requests name. */
export function* modelUse(source: SourceReader, records: ModelRecords | undefined, scope: Scope): Work<ModelUse> {
  const { events, steps } = source.index;
  const isCounted = (row: Row): boolean =>
    scope.hasRow(row) || (events.step[row] !== NO_STEP && scope.hasStep(events.step[row]));
  const rows = records?.rows(source.index).filter(isCounted) ?? [];
  const namedAt = (row: Row): Naming[] =>
    records?.namesAt(source, row).map((name) => [row, steps.conversation[events.step[row]], name]) ?? [];
  const names = new Set<string>();
  const current = new Map<StepIndex, string>();
  const changes: ModelChange[] = [];
  for (const [row, user, name] of records
    ? (yield* mapEach(rows.slice(-MAX_RECORDS_READ), namedAt)).flat()
    : namedInUsage(source, scope)) {
    const before = current.get(user);
    if (name === "" || name === before) continue;
    if (before !== undefined) changes.push({ row, from: source.text(before), to: source.text(name) });
    current.set(user, name);
    names.add(name);
  }
  return {
    names: [...names].map((name) => source.text(name)),
    changes,
    limitedTo: rows.length > MAX_RECORDS_READ ? MAX_RECORDS_READ : null,
  };
}
