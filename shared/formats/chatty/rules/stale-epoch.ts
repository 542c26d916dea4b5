import { asText } from "../../../model/json.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

export const staleEpoch: Rule = {
  id: "stale_epoch",
  title: "Stale stream end",
  severity: "warn",
  find: ({ index }) => rowsOfKind(index, "stale end").map((row) => ({ row })),
  describe: ({ fields }) => ({
    message: `The stream of epoch ${asText(fields.epoch)} ended after a newer one had taken its place, so its end was ignored.`,
    next: "Find what started a second stream while the first ran, and check that the older answer was not lost.",
  }),
};
