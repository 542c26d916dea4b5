import { asText } from "../../../model/json.ts";
import { positionsOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";
import { FAILED_PROMPT } from "../fields.ts";
import { spaced } from "../summaries.ts";
import { promptName } from "./requests.ts";

const NEXT_BY_CATEGORY = new Map(
  Object.entries({
    schema_violation: "Compare the plan's props with the block's schema, and check that its contract was sent.",
    not_found:
      "Check that the page and block exist for this session. A schema error that quotes blockId is filed here too.",
    ambiguity: "The prompt fits several targets. Check whether a block was selected, and whether a question was asked.",
    malformed_output: "The model's answer was not valid JSON. Check strict JSON mode, or try another model.",
    incomplete_output: "The model's answer was cut off. Check its output limit against the size of the plan.",
    planner_refusal: "The model declined. Read the prompt for what it objected to.",
    no_effective_change: "The plan changed nothing. Check whether its props were stripped or already had these values.",
  }),
);

const NEXT_BY_DEFAULT = "Look for an exception or a provider error at this time in the server log.";

/** Requests that ended in one of the outcomes, or with none given, in any failure. They are grouped by prompt. */
function failedRequest(id: string, title: string, what: string, outcome?: string): Rule {
  return {
    id,
    title,
    severity: "error",
    replaces: outcome ? ["request_failed"] : [],
    find({ index: { steps, symbols, clues } }) {
      const ending = outcome && symbols.find(outcome);
      // Of two results, the last counts.
      const isWanted = (step: number, row: number): boolean =>
        steps.lastRow[step] === row && (!outcome || steps.ending[step] === ending);
      return positionsOf(clues.rule, clues.length, symbols.find(FAILED_PROMPT))
        .filter((clue) => isWanted(clues.step[clue], clues.row[clue]))
        .map((clue) => ({ row: clues.row[clue], step: clues.step[clue], key: clues.detail[clue] }));
    },
    describe({ step, fields: { outcome: ending, reasonCategory, reason } }) {
      const cause = [!outcome && spaced(ending), spaced(reasonCategory)].filter(Boolean).join(", ");
      return {
        message: `${promptName(step)} ${what}${cause && ` (${cause})`}${reason ? `: ${quote(reason)}` : "."}`,
        next: NEXT_BY_CATEGORY.get(asText(reasonCategory)) ?? NEXT_BY_DEFAULT,
      };
    },
  };
}

export const failedRequests = [
  failedRequest("planning_exhausted", "Planning exhausted", "got no plan in any attempt", "planning_exhausted"),
  failedRequest("repair_failed", "Repair failed", "failed, and so did its repair", "repair_failed"),
  failedRequest("request_failed", "Request failed", "failed"),
];
