import { asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

export const autoResume: Rule = {
  id: "auto_resume",
  title: "Turn resumed",
  severity: "notice",
  find: ({ index }) => rowsOfKind(index, "auto-resume").map((row) => ({ row })),
  describe({ source, occurrences }) {
    const { attempt, of } = source.fields(occurrences[occurrences.length - 1].row);
    return {
      message: `The headless run resumed a stalled turn by itself, and reached attempt ${asText(attempt)} of ${asText(of)}.`,
      next: "Check that the work was not done twice. After the last attempt, the run gives up.",
    };
  },
};
