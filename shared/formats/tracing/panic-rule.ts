import { asText } from "../../model/json.ts";
import { rowsOfKind } from "../../rules/lookup.ts";
import type { Rule } from "../../rules/rule.ts";
import { quote } from "../../rules/wording.ts";

export const panic: Rule = {
  id: "panic",
  title: "Panic",
  severity: "error",
  *find(source) {
    for (const row of rowsOfKind(source.index, "panic")) yield { row, key: asText(source.fields(row).location) };
  },
  describe: ({ fields: { thread, location, message, backtrace } }) => ({
    message: `Thread ${asText(thread)} panicked at ${asText(location)}: ${quote(message)}`,
    next: backtrace
      ? "Find the first frame of the backtrace that is the app's own."
      : "Run again with RUST_BACKTRACE=1 to see how it got there.",
  }),
};
