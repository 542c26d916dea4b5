import { describePrompt, formatRate, type Review, type ReviewSummary, ranked } from "../../shared/insights/review.ts";
import { jsonLine } from "../../shared/model/inert.ts";
import { InputError } from "../../shared/model/limits.ts";
import { formatCount } from "../../shared/model/units.ts";
import { atOnce } from "../../shared/model/work.ts";
import { type CommonOptions, openWhole } from "./open.ts";
import { printLines, table } from "./terminal.ts";

interface ReviewOptions extends CommonOptions {
  session?: string;
}

function section(head: string[], rows: (string | number)[][]): string[] {
  return rows.length === 0 ? [] : ["", ...table([head, ...rows])];
}

function asText(found: Review): string[] {
  return [
    ...table([
      ["Requests", formatCount(found.requests)],
      ["Applied", formatCount(found.appliedCount)],
      ["Failed", formatCount(found.failedCount)],
      ["Failure rate", `${formatRate(found.failureRate)} of requests`],
      ["Server's rate", `${formatRate(found.server.failureRate)} of rows`],
    ]),
    "",
    found.server.explanation,
    ...section(["OUTCOME", "FAILED"], ranked(found.failureByOutcome)),
    ...section(["CATEGORY", "FAILED"], ranked(found.failureByReasonCategory)),
    ...section(
      ["SESSION", "REQUESTS", "FAILED", "RATE"],
      found.sessions.map(({ session, requests, failures }) => [
        session,
        requests,
        failures,
        formatRate(failures / requests),
      ]),
    ),
    ...section(
      ["HASH", "FAILED", "PROMPT"],
      found.topFailedPrompts.map((prompt) => [prompt.promptHash, prompt.count, describePrompt(prompt)]),
    ),
    "",
    ...found.recommendations.map((advice) => `- ${advice}`),
  ];
}

function summaryOf({ server, sessions, bars, ...summary }: Review): ReviewSummary {
  return summary;
}

export async function review(path: string, options: ReviewOptions): Promise<void> {
  const reader = (await openWhole(path, options)).reader();
  const { steps, symbols } = reader.index;
  const { session } = options;
  const reviewing = reader.format.insights?.review?.(
    reader,
    session === undefined ? undefined : (step) => symbols.texts[steps.name[steps.conversation[step]]] === session,
  );
  if (!reviewing) throw new InputError(`a review needs Avocado telemetry, and this source is ${reader.format.name}`);
  const found = atOnce(reviewing);
  if (options.json) return printLines([jsonLine(summaryOf(found))]);
  if (found.requests > 0) return printLines(asText(found));
  return printLines([`No requests in this ${session === undefined ? "source" : "session"}.`]);
}
