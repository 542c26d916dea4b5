import { Status, StepFlag } from "../model/step.ts";
import { endingOf, isProvenUnfinished, startOf, stepsWithStatus } from "./lookup.ts";
import type { Rule } from "./rule.ts";
import { quote } from "./wording.ts";

/** Endings that the user may well have meant, and that leave a prompt without its answer all the same. */
const CUT_SHORT = new Map([
  ["shut down", "was cut short when the app shut down"],
  ["no answer", "has no stored answer"],
]);

export const noEndYet: Rule = {
  id: "no_end_yet",
  title: "No end yet",
  severity: "notice",
  find: ({ index }) =>
    stepsWithStatus(index, Status.Unfinished)
      .filter((step) => index.steps.flags[step] & StepFlag.User)
      .filter((step) => !isProvenUnfinished(index, step) || CUT_SHORT.has(endingOf(index, step)))
      .map((step) => ({ ...startOf(index, step), key: endingOf(index, step) })),
  describe({ source, step }) {
    const prompt = source.format.conversations?.message(step, "user").text;
    return {
      message: `${prompt ? `The prompt ${quote(prompt)}` : "A prompt"} ${CUT_SHORT.get(step.ending) ?? "has no end in the log"}.`,
      next: "It may still be running. If it is not, its last line shows how far it came.",
    };
  },
};
