import type { EventIndex } from "../model/event-index.ts";
import { StepKind } from "../model/step.ts";
import { NO_STEP, type Row, type StepIndex } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { textTestOf } from "../query/record-test.ts";
import type { Query } from "../query/syntax.ts";

export type StepTest = (step: StepIndex) => boolean;

/** The part of a source that figures are taken over. */
export interface Scope {
  hasRow(row: Row): boolean;
  hasStep: StepTest;
}

export const everyStep: StepTest = () => true;
export const WHOLE_SOURCE: Scope = { hasRow: () => true, hasStep: everyStep };

/** A stored message holds calls to many tools, so matching it does not say which of them a query meant. */
function toolNameTest(query: Query): (name: string) => boolean {
  const terms = query.type === "and" ? query.parts : [query];
  const tests = terms.flatMap((term) =>
    term.type === "field" && term.path === "tool" && term.operator === ":" ? [textTestOf(term)] : [],
  );
  return (name) => tests.every((test) => test(name));
}

/**
 * `matched` has a 1 for each row that the query matches. A tool call counts when one of its own events does; a turn or
 * a request also when a step within it counts.
 */
export function scopeOf({ events, steps, symbols }: EventIndex, matched: Uint8Array, query: Query): Scope {
  const counted = new Uint8Array(steps.length);
  const isNamed = toolNameTest(query);
  const count = (step: StepIndex): void => {
    if (step === NO_STEP || counted[step]) return;
    if (isCall(steps, step) && !isNamed(symbols.texts[steps.name[step]])) return;
    counted[step] = 1;
    for (let above = step; above !== NO_STEP && steps.kind[above] !== StepKind.Conversation; ) {
      above = steps.parent[above];
      if (counted[above]) return;
      if (!isCall(steps, above)) counted[above] = 1;
    }
  };
  for (let row = 0; row < matched.length; row++) if (matched[row]) count(events.step[row]);
  for (let step = 1; step < steps.length; step++)
    if (matched[steps.firstRow[step]] || matched[steps.lastRow[step]]) count(step);
  return { hasRow: (row) => matched[row] === 1, hasStep: (step) => counted[step] === 1 };
}
