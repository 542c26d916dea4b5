import { Status, StepKind } from "../../../model/step.ts";
import { startOf, stepsWithStatus } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";
import { promptName } from "./requests.ts";

export const requestWithoutEnd: Rule = {
  id: "request_without_end",
  title: "Request with no end",
  severity: "notice",
  replaces: ["no_end_yet"],
  find: ({ index }) =>
    stepsWithStatus(index, Status.Unfinished)
      .filter((step) => index.steps.kind[step] === StepKind.Request)
      .map((request) => startOf(index, request)),
  describe: ({ step }) => ({
    message: `${promptName(step)} has neither a result nor a done row.`,
    next: "That is normal for an unknown page, a cancelled request, variations and the parent of several steps. Otherwise it is still running, or the server died.",
  }),
};
