import { asText } from "../../../model/json.ts";
import { cluesFor, nameOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { callName, quote } from "../../../rules/wording.ts";
import { itemOf } from "../database/labels.ts";
import type { TraceItem } from "../database/trace-items.ts";
import { outputOf } from "../database/trace-items.ts";

/** Chatty files a result by its first word, and some builds begin an error with the tool's name instead. */
export function isSilentFailure(item: TraceItem): boolean {
  const { state, body } = item;
  const output = outputOf(item).trimStart();
  const prefix = `${asText(body.tool_name)}: `;
  return state === "Success" && (output.startsWith(prefix) || output.startsWith(`Error: ${prefix}`));
}

export const silentToolFailure: Rule = {
  id: "silent_tool_failure",
  title: "Failure filed as success",
  severity: "error",
  find: ({ index }) =>
    cluesFor(index, silentToolFailure.id).map((clue) => ({ ...clue, key: nameOf(index, clue.step ?? 0) })),
  describe({ source, step }) {
    return {
      message: `${callName(source, step)} is stored as a success, but its output is an error: ${quote(outputOf(itemOf(step)))}`,
      next: "Chatty counts a result as failed only if it begins with “Error:”. Make the tool's errors begin so.",
    };
  },
};
