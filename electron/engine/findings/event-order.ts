import type { StepTest } from "../../../shared/insights/scope.ts";
import { Level } from "../../../shared/model/level.ts";
import { STATUS_NAMES, Status, StepKind } from "../../../shared/model/step.ts";
import { isCall } from "../../../shared/model/totals.ts";
import { kindOf } from "../pages/events.ts";
import type { Reader } from "../pages/reader.ts";

/** More than anyone would read side by side. */
const MAX_EVENTS = 20_000;

/**
 * What happened, without the times, ids and sizes in which any two runs differ. Trace events and repeats are left
 * out, since how often a frame is drawn is chance. Undefined if there is too much.
 */
export function eventOrder(reader: Reader, isIn: StepTest): string[] | undefined {
  const { events, steps, symbols } = reader.index;
  const order: string[] = [];
  for (let row = 0; row < events.length; row++) {
    const step = events.step[row];
    if (!isIn(step) || events.level[row] === Level.Trace) continue;
    const isNamed = isCall(steps, step) || steps.kind[step] === StepKind.Subagent || steps.kind[step] === StepKind.Span;
    const status = events.status[row];
    const ending = steps.lastRow[step] === row ? symbols.texts[steps.ending[step]] : "";
    const outcome = ending || (status > Status.Ok ? STATUS_NAMES[status] : "");
    const name = isNamed ? symbols.texts[steps.name[step]] : "";
    const event = [kindOf(reader, row), reader.text(name), outcome && `(${reader.text(outcome)})`]
      .filter(Boolean)
      .join(" ");
    if (event !== order.at(-1) && order.push(event) > MAX_EVENTS) return undefined;
  }
  return order;
}
