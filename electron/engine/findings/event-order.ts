import type { StepTest } from "../../../shared/insights/scope.ts";
import { Level } from "../../../shared/model/level.ts";
import { STATUS_NAMES, Status, StepKind } from "../../../shared/model/step.ts";
import { isCall } from "../../../shared/model/totals.ts";
import { isPause, type Work } from "../../../shared/model/work.ts";
import type { Reader } from "../pages/reader.ts";

/** More than anyone would read side by side. */
const MAX_EVENTS = 20_000;

/**
 * What happened, without the times, ids and sizes in which any two runs differ. Trace events and repeats are left
 * out, since how often a frame is drawn is chance. Undefined if there is too much.
 */
export function* eventOrder(reader: Reader, isIn: StepTest): Work<string[] | undefined> {
  const { events, steps, symbols } = reader.index;
  const order: string[] = [];
  let last = "";
  for (let row = 0; row < events.length; row++) {
    if (isPause(row)) yield;
    const step = events.step[row];
    if (!isIn(step) || events.level[row] === Level.Trace) continue;
    const isNamed = isCall(steps, step) || steps.kind[step] === StepKind.Subagent || steps.kind[step] === StepKind.Span;
    const status = events.status[row];
    const ending = steps.lastRow[step] === row ? symbols.texts[steps.ending[step]] : "";
    const outcome = ending || (status > Status.Ok ? STATUS_NAMES[status] : "");
    const name = isNamed ? symbols.texts[steps.name[step]] : "";
    const kind = symbols.texts[events.kind[row]];
    const event = `${kind} ${name} ${outcome}`;
    if (event === last) continue;
    last = event;
    const shown = [reader.text(kind), reader.text(name), outcome && `(${reader.text(outcome)})`];
    if (order.push(shown.filter(Boolean).join(" ")) > MAX_EVENTS) return undefined;
  }
  return order;
}
