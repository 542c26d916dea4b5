import { messagePattern } from "../../../insights/message-pattern.ts";
import { asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { quote } from "../../../rules/wording.ts";

function providerRule(rule: Pick<Rule, "id" | "title" | "severity">, kind: string, consequence: string): Rule {
  return {
    ...rule,
    *find(source) {
      for (const row of rowsOfKind(source.index, kind)) {
        const { model, error } = source.fields(row);
        yield { row, key: `${asText(model)} ${asText(error).slice(0, 3)} ${messagePattern(asText(error))}` };
      }
    },
    describe: ({ fields: { model, error } }) => ({
      message: `The call to ${asText(model)} failed: ${quote(error)}. ${consequence}`,
      next: "Check the provider's status, and the key, quota and rate limit for this model.",
    }),
  };
}

export const providerErrors = [
  providerRule(
    { id: "provider_error", title: "Provider error", severity: "error" },
    "api error",
    "Telemetry has no result for such a request, so no review counts it.",
  ),
  providerRule(
    { id: "provider_stream_error", title: "Provider stream broke", severity: "warn" },
    "anthropic path1 stream loop error",
    "Telemetry may show this as a request for clarification with no tokens.",
  ),
];
