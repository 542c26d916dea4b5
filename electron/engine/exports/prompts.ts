import { jsonLine } from "../../../shared/model/inert.ts";
import type { StepIndex } from "../../../shared/model/tables.ts";
import type { Exporter } from "./exporter.ts";

export const prompts: Exporter = {
  name: "Failed prompts",
  about: "Those that failed most often, as regression cases",
  of: "either",
  extension: "prompts.jsonl",
  lackIn: (format) => (format.insights?.regressionCases ? undefined : "does not record which prompts failed"),
  *write({ origins: [{ reader }], root, scope }) {
    const matched = scope();
    const counts = (step: StepIndex): boolean =>
      matched.hasStep(step) && (root === undefined || reader.index.steps.conversation[step] === root);
    for (const found of reader.format.insights?.regressionCases?.(reader, counts) ?? []) yield `${jsonLine(found)}\n`;
  },
};
