import { StepFlag, StepKind } from "../../../model/step.ts";
import { startOf } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

export const brokenLink: Rule = {
  id: "broken_link",
  title: "Parent missing or circular",
  severity: "notice",
  *find({ index }) {
    const { flags, kind, ending, length } = index.steps;
    for (let step = 1; step < length; step++) {
      const key = flags[step] & (StepFlag.Orphan | StepFlag.Circular);
      // A result without its call has a rule of its own.
      if (key !== 0 && !(kind[step] === StepKind.Tool && ending[step] !== 0)) yield { ...startOf(index, step), key };
    }
  },
  describe: ({ step }) => ({
    message: step.has(StepFlag.Circular)
      ? "A step names a parent that leads back to itself. It is shown without one."
      : "A step belongs to something that is not in the source. It is shown without it.",
    next: "The source may be an excerpt, or go on from another file. Open their folder to read them together.",
  }),
};
