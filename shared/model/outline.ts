import type { EventIndex } from "./event-index.ts";
import type { Fields } from "./json.ts";
import type { Level } from "./level.ts";
import type { Status, StepKind, Usage } from "./step.ts";
import { NO_STEP, type StepIndex } from "./tables.ts";

/** A record of a database. One that could not be read has its stored text and the reason. */
export interface StoredRecord {
  fields: Fields;
  damagedText?: string;
}

/** Steps are named by their position in the outline, and the conversation itself by `ROOT`. */
export const ROOT = -1;

export interface OutlineEvent {
  kind: string;
  level: Level;
  time: number | null;
  step: number;
  durationMs?: number | null;
  isDamaged?: boolean;
}

export interface OutlineStep {
  kind: StepKind;
  parent: number;
  /** The position of the event that holds its text. */
  event: number;
  part?: number;
  name?: string;
  status: Status;
  ending?: string;
  flags?: number;
  start?: number | null;
  durationMs?: number | null;
  clues?: { rule: string; detail?: number }[];
}

/** One stored conversation without its text: small enough to keep, so that only a changed one is read again. */
export interface Outline {
  id: string;
  header: Fields;
  start: number | null;
  updated: number | null;
  events: OutlineEvent[];
  steps: OutlineStep[];
  usage: (Usage & { step: number; ordinal?: number })[];
}

/** Returns the conversation's root step. */
export function addOutline(index: EventIndex, outline: Outline): StepIndex {
  const { events, steps, symbols } = index;
  const firstRow = events.length;
  for (const [position, { kind, level, time, durationMs, isDamaged }] of outline.events.entries()) {
    const row = index.addEvent(position, 0);
    index.classify(row, kind, level, time ?? Number.NaN);
    events.durationMs[row] = durationMs ?? Number.NaN;
    if (isDamaged) index.markUnparsed(row);
  }

  // A conversation with no messages begins at a row that does not exist, which still needs its place in the columns.
  events.reserve(firstRow + 1);
  const root = index.conversation(symbols.idOf(outline.id), firstRow);
  events.step[firstRow] = NO_STEP;
  const base = steps.length;
  const stepAt = (position: number): StepIndex => (position === ROOT ? root : base + position);
  steps.start[root] = outline.start ?? Number.NaN;
  steps.durationMs[root] = Math.max(0, (outline.updated ?? Number.NaN) - steps.start[root]);
  if (outline.events.some(({ isDamaged }) => isDamaged)) steps.ending[root] = symbols.idOf("damaged");
  for (const {
    kind,
    parent,
    event,
    part = 0,
    name = "",
    status,
    ending,
    flags,
    start,
    durationMs,
    clues,
  } of outline.steps) {
    const step = index.open(kind, stepAt(parent), firstRow + event, symbols.idOf(name), flags);
    index.settle(step, status, ending);
    steps.part[step] = part;
    steps.start[step] = start ?? Number.NaN;
    steps.durationMs[step] = durationMs ?? Number.NaN;
    for (const { rule, detail } of clues ?? []) index.addClue(rule, firstRow + event, { step, detail });
  }
  for (const [position, { step }] of outline.events.entries()) index.attach(firstRow + position, stepAt(step));
  // Nothing has seen these rows yet, so filing them out of order revised nothing.
  index.revisions.length = 0;
  for (const used of outline.usage) index.addUsage(stepAt(used.step), used, used.ordinal);
  return root;
}
