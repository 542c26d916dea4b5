import type {
  Counts,
  FailedPrompt,
  PromptTally,
  RegressionCase,
  RequestCounts,
  Review,
} from "../../insights/review.ts";
import { everyStep, type StepTest } from "../../insights/scope.ts";
import { overTime } from "../../insights/series.ts";
import type { EventIndex } from "../../model/event-index.ts";
import { asNumber, asText } from "../../model/json.ts";
import { known, Status, StepKind } from "../../model/step.ts";
import { type SourceReader, StepView } from "../../model/step-view.ts";
import type { StepIndex } from "../../model/tables.ts";
import { isoTime } from "../../model/units.ts";
import { atOnce, isPause, mapEach, type Work } from "../../model/work.ts";
import { HIDDEN } from "../../secrets/mask.ts";
import { ANSWERED_PROMPT, EXCERPT_LENGTH, FAILED_PROMPT } from "./fields.ts";
import { explainRates, recommendations } from "./review-advice.ts";
import { sessions } from "./steps.ts";

const TOP_PROMPTS = 12;
const MAX_LINES = 20;

/** A rate over fewer requests is mostly chance. */
const LEAST_REQUESTS_PER_BAR = 5;
/** The one failure that the server's own review does not count. */
const UNCOUNTED_BY_SERVER = "apply_pending_plan_error";

interface Failure {
  request: StepIndex;
  hash: string;
  outcome: string;
  category: string;
}

function requestsIn({ steps }: EventIndex, counts: StepTest): StepIndex[] {
  const requests: StepIndex[] = [];
  for (let step = 1; step < steps.length; step++)
    if (steps.kind[step] === StepKind.Request && counts(step)) requests.push(step);
  return requests;
}

function failedAmong({ steps }: EventIndex, requests: StepIndex[]): StepIndex[] {
  return requests.filter((request) => steps.status[request] === Status.Failed);
}

/** A server log files other lines under a request too. Each telemetry row is a step, or else `received` or `result`. */
function telemetryRows({ events, steps, symbols }: EventIndex, requests: StepIndex[]): number {
  const isCounted = new Uint8Array(steps.length);
  for (const request of requests) isCounted[request] = 1;
  const [received, result] = [symbols.find("received"), symbols.find("result")];
  let rows = 0;
  for (let row = 0; row < events.length; row++) {
    const step = events.step[row];
    const kind = events.kind[row];
    rows += isCounted[kind === received || kind === result ? step : steps.parent[step]];
  }
  return rows;
}

function rate(part: number, whole: number): number {
  return whole === 0 ? 0 : Number((part / whole).toFixed(4));
}

function countBy(failures: Failure[], key: "outcome" | "category"): Counts {
  const groups = Map.groupBy(failures, (failure) => failure[key]);
  groups.delete("");
  return Object.fromEntries([...groups].map(([name, { length }]) => [name, length]));
}

/** A server log has no excerpts, but has the whole prompt, which is cut here as the server would. */
function excerptOf(source: SourceReader, request: StepIndex): string | null {
  const view = new StepView(source, request);
  const text = view.last.promptExcerpt ?? sessions.message(view, "user").text;
  if (typeof text !== "string") return null;
  return text.replace(/\s+/g, " ").trim().slice(0, EXCERPT_LENGTH).toWellFormed();
}

function failuresAmong(source: SourceReader, requests: StepIndex[]): Work<Failure[]> {
  const { steps } = source.index;
  const failed = failedAmong(source.index, requests).sort((a, b) => steps.lastRow[a] - steps.lastRow[b]);
  return mapEach(failed, (request): Failure => {
    const { promptHash, outcome, reasonCategory } = source.fields(steps.lastRow[request]);
    return { request, hash: asText(promptHash), outcome: asText(outcome), category: asText(reasonCategory) };
  });
}

function topFailedPrompts(source: SourceReader, failures: Failure[]): FailedPrompt[] {
  const { events, steps } = source.index;
  return [...Map.groupBy(failures, ({ hash }) => hash)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, TOP_PROMPTS)
    .map(([promptHash, own]) => ({
      promptHash,
      promptExcerpt: excerptOf(source, own[0].request),
      count: own.length,
      outcomes: countBy(own, "outcome"),
      reasonCategories: countBy(own, "category"),
      lastAt: isoTime(known(events.time[steps.lastRow[own[own.length - 1].request]])),
    }));
}

function tally(index: EventIndex, requests: StepIndex[]): RequestCounts {
  return { requests: requests.length, failures: failedAmong(index, requests).length };
}

/** Counts requests, where the server counts rows. Only the results of failed requests are read from the source. */
export function* review(source: SourceReader, counts: StepTest = everyStep): Work<Review> {
  const { index } = source;
  const { steps, symbols } = index;
  const requests = requestsIn(index, counts);
  const failures = yield* failuresAmong(source, requests);
  const applied = symbols.find("applied");
  const failureByOutcome = countBy(failures, "outcome");
  const failureByReasonCategory = countBy(failures, "category");
  const rows = telemetryRows(index, requests);
  const failedRows = failures.length - (failureByOutcome[UNCOUNTED_BY_SERVER] ?? 0);
  const server = { rows, failedCount: failedRows, failureRate: rate(failedRows, rows) };
  yield;
  const bySession = yield* mapEach(
    Map.groupBy(requests, (request) => steps.conversation[request]),
    ([root, own]) => ({ session: new StepView(source, root).name, ...tally(index, own) }),
  );
  return {
    requests: requests.length,
    appliedCount: requests.filter((request) => steps.ending[request] === applied).length,
    failedCount: failures.length,
    failureRate: rate(failures.length, requests.length),
    failureByOutcome,
    failureByReasonCategory,
    topFailedPrompts: topFailedPrompts(source, failures),
    recommendations: recommendations(failures.length, failureByOutcome, failureByReasonCategory),
    server: { ...server, explanation: explainRates(requests.length, failures.length, server) },
    sessions: bySession.sort((a, b) => b.failures - a.failures || b.requests - a.requests),
    bars: yield* overTime(
      index,
      requests,
      (request) => request,
      (run) => tally(index, run),
      LEAST_REQUESTS_PER_BAR,
    ),
  };
}

/** In the order of their first results. */
export function* everyPrompt(source: SourceReader, counts: StepTest = everyStep): Work<PromptTally[]> {
  const { clues, symbols } = source.index;
  const [failed, answered] = [symbols.find(FAILED_PROMPT), symbols.find(ANSWERED_PROMPT)];
  const tallies = new Map<number, PromptTally>();
  for (let clue = 0; clue < clues.length; clue++) {
    if (isPause(clue)) yield;
    const [rule, key, request] = [clues.rule[clue], clues.detail[clue], clues.step[clue]];
    if ((rule !== failed && rule !== answered) || Number.isNaN(key) || !counts(request)) continue;
    const describe: PromptTally["describe"] = () => ({
      promptHash: asText(source.fields(clues.row[clue]).promptHash),
      promptExcerpt: excerptOf(source, request),
    });
    const prompt = tallies.get(key) ?? { key, requests: 0, failures: 0, describe };
    prompt.requests++;
    if (rule === failed) prompt.failures++;
    tallies.set(key, prompt);
  }
  return [...tallies.values()];
}

/** A server log has the whole prompt in the line that starts a request. Telemetry has only the excerpt. */
export function regressionCases(source: SourceReader, counts: StepTest): RegressionCase[] {
  const { events, steps } = source.index;
  const failures = atOnce(failuresAmong(source, requestsIn(source.index, counts)));
  return topFailedPrompts(source, failures).map(({ promptHash, promptExcerpt, ...figures }) => {
    const own = failures.filter(({ hash }) => hash === promptHash).map(({ request }) => new StepView(source, request));
    const started = own.find((request) => typeof request.latest("prompt").message === "string");
    const { message, activeBlockId, activeEditablePath } = started?.latest("prompt") ?? {};
    const { session, requestedSlug, modelKey, promptLength } = (started ?? own[0]).last;
    // Masking changes the length, and then only the server's limit tells.
    const keptLength = promptExcerpt?.includes(HIDDEN) ? EXCERPT_LENGTH : (promptExcerpt?.length ?? -1);
    return {
      promptHash,
      prompt: started ? asText(message) : promptExcerpt,
      isExcerpt: !started && keptLength < (asNumber(promptLength) ?? EXCERPT_LENGTH + 1),
      promptLength: asNumber(promptLength),
      ...figures,
      request: { session, slug: requestedSlug, modelKey, activeBlockId, activeEditablePath },
      lines: own.slice(0, MAX_LINES).map(({ step }) => events.lineOf(steps.lastRow[step])),
    };
  });
}
