import { messagePattern } from "../insights/message-pattern.ts";
import { Status } from "../model/step.ts";
import { StepView } from "../model/step-view.ts";
import { formatCount } from "../model/units.ts";
import { endOf, failedCalls, nameOf } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { argumentsInBrief, callName, quote } from "./wording.ts";

const BARE_EXIT = /^(?:Exit code:?|Command exited with code) 1\s*$/;

function nextCheck(status: Status, error: string | undefined): string {
  if (status === Status.Refused) return "Check whether the model's next step respected the refusal.";
  if (!error) return "Run the call by hand with the same arguments to see its error.";
  if (BARE_EXIT.test(error))
    return "Check whether it was a search or a comparison: those exit with 1 when nothing matches.";
  return "Check the call's arguments against the error, and whether the model's next step dealt with it.";
}

export const toolError: Rule = {
  id: "tool_error",
  title: "Tool failed",
  severity: "warn",
  *find(source) {
    const { index, format } = source;
    for (const step of failedCalls(index)) {
      const error = format.conversations?.errorOf?.(new StepView(source, step)) ?? "";
      yield { ...endOf(index, step), key: `${nameOf(index, step)} ${messagePattern(error)}` };
    }
  },
  describe({ source, step, occurrences: { length } }) {
    const error = source.format.conversations?.errorOf?.(step);
    const verb = step.status === Status.Refused ? "was refused" : "failed";
    // With no error to tell them apart, the finding is about the tool, and its call is only an example.
    const example = argumentsInBrief(source, step);
    const times =
      length > 1 ? `${formatCount(length)} times${example && `, first on ${example}`}` : example && `on ${example}`;
    return {
      message: error
        ? `${callName(source, step)} ${verb}: ${quote(error)}`
        : `${[step.name || "A tool", verb, times].join(" ").trimEnd()}. The log does not say why.`,
      next: nextCheck(step.status, error),
    };
  },
};
