import { asText } from "../../../model/json.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

const JOINT = "Clarification from user:";

export const clarificationMerged: Rule = {
  id: "clarification_merged",
  title: "Earlier prompt carried over",
  severity: "notice",
  seeks: { phrase: JOINT, isIn: (kind) => kind === "received" },
  *find(source, matches) {
    for (const row of matches) {
      const { phase, promptExcerpt, promptHash } = source.fields(row);
      if (phase === "received" && asText(promptExcerpt).includes(JOINT)) yield { row, key: asText(promptHash) };
    }
  },
  describe({ fields }) {
    const [earlier, ...answer] = asText(fields.promptExcerpt).split(JOINT);
    return {
      message: `The message ${quote(answer.join(JOINT))} was planned as the answer to a question about ${quote(earlier)}.`,
      next: "If the two are unrelated, the pending clarification leaked into a new request. The log cannot tell.",
    };
  },
};
