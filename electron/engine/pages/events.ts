import type { Fields } from "../../../shared/model/json.ts";
import { levelName } from "../../../shared/model/level.ts";
import { muted, type Phrase, phrase, phraseText } from "../../../shared/model/phrase.ts";
import { known, STEP_KIND_NAMES, StepKind } from "../../../shared/model/step.ts";
import { EventFlag, NO_STEP, type Row } from "../../../shared/model/tables.ts";
import { isoTime } from "../../../shared/model/units.ts";
import type { Clipped, EventDetail, EventRow } from "../../../shared/protocol.ts";
import { stepRefOf, titleOf } from "./conversations.ts";
import { findingSections, markOf } from "./findings.ts";
import type { Reader } from "./reader.ts";

export function kindOf(reader: Reader, row: Row): string {
  return reader.text(reader.index.symbols.texts[reader.index.events.kind[row]]);
}

/** An unparsed line of a log is only text. A database says what is wrong with its own. */
function isBareText({ index, format }: Reader, row: Row): boolean {
  return (index.events.flags[row] & EventFlag.Unparsed) !== 0 && format.storage === "log";
}

export function summaryOf(reader: Reader, row: Row): Phrase {
  const fields = reader.fields(row);
  if (isBareText(reader, row)) return phrase(muted(fields.text));
  const { events, steps, symbols } = reader.index;
  const step = events.step[row];
  const tool = steps.kind[step] === StepKind.Tool ? reader.text(symbols.texts[steps.name[step]]) : undefined;
  return reader.format.summarize(fields, kindOf(reader, row), tool);
}

export function eventRow(reader: Reader, row: Row): EventRow {
  const { events, steps } = reader.index;
  const step = events.step[row];
  // An event takes its step's colour where it begins or ends that step, or where the step is a single call.
  const isOfStep =
    step !== NO_STEP &&
    (steps.firstRow[step] === row || steps.lastRow[step] === row || steps.kind[step] === StepKind.Tool);
  const durationMs = known(events.durationMs[row]);
  const marker = reader.store.markerAt(row);
  return {
    ref: reader.refOf(row),
    ...reader.lineOf(row),
    time: known(events.time[row]),
    level: levelName(events.level[row]),
    kind: kindOf(reader, row),
    stepKind: isOfStep ? STEP_KIND_NAMES[steps.kind[step]] : null,
    summary: summaryOf(reader, row),
    // The column has single precision, whose noise is not shown.
    durationMs: durationMs === null ? null : Number(durationMs.toPrecision(7)),
    isUnparsed: (events.flags[row] & EventFlag.Unparsed) !== 0,
    marker: marker && reader.text(marker),
    findings: reader.diagnosis?.atRow(row).map(markOf) ?? [],
  };
}

export function eventDetail(reader: Reader, row: Row): Omit<EventDetail, keyof Clipped> {
  const { events, steps } = reader.index;
  const step = events.step[row];
  const fields = reader.fields(row);
  const raw = reader.raw(row);
  return {
    row: eventRow(reader, row),
    sections: [
      ...findingSections(reader, reader.diagnosis?.atRow(row)),
      ...(isBareText(reader, row) ? [] : (reader.format.explain?.(fields, kindOf(reader, row)) ?? [])),
    ],
    raw,
    fields,
    bytes: Buffer.byteLength(raw),
    step: step === NO_STEP ? null : stepRefOf(reader, step),
    conversationTitle: step === NO_STEP ? null : titleOf(reader, steps.conversation[step]),
    isOwnerInferred: (events.flags[row] & EventFlag.Inferred) !== 0,
  };
}

export interface EventAnswer extends Pick<EventRow, "line" | "level" | "kind" | "durationMs"> {
  /** Only where it is not the file that the source is named for. */
  file?: string;
  time: string | null;
  summary: string;
  isContext?: true;
}

export function eventAnswer(event: EventRow, isContext = false): EventAnswer {
  const { line, file, time, level, kind, summary, durationMs } = event;
  return {
    line,
    ...(file !== null && { file }),
    time: isoTime(time),
    level,
    kind,
    summary: phraseText(summary),
    durationMs,
    ...(isContext && { isContext }),
  };
}

/** An event as `query --json` and the exports give it. */
export type EventObject = EventAnswer & { fields: Fields };

export function eventObject(reader: Reader, row: Row, isContext = false): EventObject {
  return Object.assign(eventAnswer(eventRow(reader, row), isContext), { fields: reader.fields(row) });
}
