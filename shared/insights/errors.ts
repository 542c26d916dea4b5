import type { EventIndex } from "../model/event-index.ts";
import { asFields, asText } from "../model/json.ts";
import { Level } from "../model/level.ts";
import { phrase, phraseText, plain } from "../model/phrase.ts";
import { isFailure, Status, StepKind } from "../model/step.ts";
import { type SourceReader, StepView } from "../model/step-view.ts";
import type { Row, StepIndex } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { isPause, type Work } from "../model/work.ts";
import { messagePattern } from "./message-pattern.ts";
import type { Scope } from "./scope.ts";
import { UNNAMED_TOOL } from "./tool-timings.ts";

export interface Occurrence {
  row: Row;
  step: StepIndex;
}

export interface ErrorCluster {
  /** In source order. */
  occurrences: Occurrence[];
  firstSeen: number | null;
  lastSeen: number | null;
}

/** Failed calls and requests, whatever level they were logged at, and all other records at error level or above. */
function* occurrencesIn({ events, steps }: EventIndex, scope: Scope): Work<Occurrence[]> {
  const hasFailed = (step: StepIndex): boolean =>
    isFailure(steps.status[step]) && (isCall(steps, step) || steps.kind[step] === StepKind.Request);
  const found: Occurrence[] = [];
  const isTaken = new Uint8Array(events.length);
  for (let step = 1; step < steps.length; step++) {
    if (isPause(step)) yield;
    if (!hasFailed(step)) continue;
    const row = steps.lastRow[step];
    isTaken[row] = 1;
    if (isCall(steps, step) ? scope.hasStep(step) : scope.hasRow(row)) found.push({ row, step });
  }
  for (let row = 0; row < events.length; row++) {
    if (isPause(row)) yield;
    if (events.level[row] < Level.Error || isTaken[row] || !scope.hasRow(row)) continue;
    const step = events.step[row];
    if (!(hasFailed(step) && isCall(steps, step))) found.push({ row, step });
  }
  return found.sort((a, b) => a.row - b.row);
}

export function errorMessage(source: SourceReader, { row, step }: Occurrence): string {
  const { format } = source;
  const { events, steps, symbols } = source.index;
  const fields = source.fields(row);
  const own = format.payloadKey ? asFields(fields[format.payloadKey]) : fields;
  const error = own.error ?? own.err;
  const isOfFailure = isFailure(steps.status[step]) && steps.lastRow[step] === row;
  const ownError = isOfFailure && format.conversations?.errorOf?.(new StepView(source, step));
  const cause = ownError || format.insights?.causeIn?.(fields);
  const detail = asText(asFields(error).message ?? error);
  let parts = cause === undefined ? [asText(own.message ?? own.msg), detail] : [cause];
  if (isCall(steps, step) && isFailure(steps.status[step])) {
    const { name, status } = new StepView(source, step);
    parts = [`${name || UNNAMED_TOOL} ${status === Status.Refused ? "was refused" : "failed"}`, cause ?? detail];
  }
  const message = [...new Set(parts)].filter(Boolean).join(": ");
  return phraseText(
    message ? phrase(plain(message)) : format.summarize(fields, source.text(symbols.texts[events.kind[row]])),
  );
}

/** The most frequent first, then the most recent. */
export function* clusterErrors(
  index: EventIndex,
  scope: Scope,
  messageOf: (occurrence: Occurrence) => string,
): Work<ErrorCluster[]> {
  const patterns = new Map<string, string>();
  const byPattern = new Map<string, Occurrence[]>();
  for (const occurrence of yield* occurrencesIn(index, scope)) {
    const message = messageOf(occurrence);
    if (!patterns.has(message)) patterns.set(message, messagePattern(message));
    // Two tools stay apart even where their names differ only in a digit.
    const key = `${isCall(index.steps, occurrence.step) ? index.steps.name[occurrence.step] : 0} ${patterns.get(message)}`;
    if (!byPattern.get(key)?.push(occurrence)) byPattern.set(key, [occurrence]);
    yield;
  }
  const lastRow = (occurrences: Occurrence[]): Row => occurrences[occurrences.length - 1].row;
  return [...byPattern.values()]
    .sort((a, b) => b.length - a.length || lastRow(b) - lastRow(a))
    .map((occurrences) => {
      const times = new Float64Array(
        occurrences.map(({ row }) => index.events.time[row]).filter((time) => !Number.isNaN(time)),
      ).sort();
      return { occurrences, firstSeen: times[0] ?? null, lastSeen: times.at(-1) ?? null };
    });
}
