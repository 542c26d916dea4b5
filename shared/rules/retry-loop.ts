import type { EventIndex } from "../model/event-index.ts";
import { printJson } from "../model/json.ts";
import { StepView } from "../model/step-view.ts";
import type { StepIndex } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";
import { endOf, failedCalls, nameOf, startOf, userTurnOf } from "./lookup.ts";
import type { Rule, RuleSource } from "./rule.ts";
import { callName } from "./wording.ts";

const MIN_CALLS = 3;

/** The stretches of a list, of at least `MIN_CALLS`, in which each call goes on from the one before. */
function stretches(calls: StepIndex[], goesOn: (before: StepIndex, call: StepIndex) => boolean): StepIndex[][] {
  const found: StepIndex[][] = [];
  let start = 0;
  for (let at = 1; at <= calls.length; at++) {
    if (at < calls.length && goesOn(calls[at - 1], calls[at])) continue;
    if (at - start >= MIN_CALLS) found.push(calls.slice(start, at));
    start = at;
  }
  return found;
}

function isNextOfSameTool(index: EventIndex, run: StepIndex, before: StepIndex, call: StepIndex): boolean {
  if (index.steps.name[before] !== index.steps.name[call]) return false;
  for (let between = before + 1; between < call; between++)
    if (isCall(index.steps, between) && userTurnOf(index, between) === run) return false;
  return true;
}

function argumentsOf(source: RuleSource, call: StepIndex): string | undefined {
  const args = source.format.conversations?.call?.(new StepView(source, call)).args;
  return args === undefined ? undefined : printJson(args);
}

export const retryLoop: Rule = {
  id: "retry_loop",
  title: "Retry loop",
  severity: "warn",
  replaces: ["tool_error"],
  *find(source) {
    const { index } = source;
    const isRepeat = (before: StepIndex, call: StepIndex): boolean =>
      argumentsOf(source, call) !== undefined && argumentsOf(source, call) === argumentsOf(source, before);
    for (const [run, failed] of Map.groupBy(failedCalls(index), (call) => userTurnOf(index, call))) {
      // Arguments must be read from the file, so they are compared last.
      const sameTool = stretches(failed, (before, call) => isNextOfSameTool(index, run, before, call));
      for (const loop of sameTool.flatMap((calls) => stretches(calls, isRepeat))) {
        const [first, ...more] = loop.flatMap((call) => [startOf(index, call), endOf(index, call)]);
        yield { ...first, more, key: `${nameOf(index, loop[0])} ${argumentsOf(source, loop[0])}` };
      }
    }
  },
  describe({ source, step, occurrences: [{ more = [] }] }) {
    const calls = new Set(more.map((evidence) => evidence.step)).size;
    const sameness = source.format.conversations?.call?.(step).isAltered
      ? "Their arguments only look identical: the app redacted or cut them."
      : "Their arguments were identical.";
    return {
      message: `${callName(source, step)} was called ${calls} times in a row and failed each time. ${sameness}`,
      next: "Check that the tool's error reaches the model and says what to change, and that retries have a limit.",
    };
  },
};
