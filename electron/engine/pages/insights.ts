import type { ErrorCluster, Occurrence } from "../../../shared/insights/errors.ts";
import { errorMessage } from "../../../shared/insights/errors.ts";
import { type ModelUse, modelUse } from "../../../shared/insights/models.ts";
import type { ErrorRow, InsightsPage, ModelsPage, ReviewPage, Sighting, Top } from "../../../shared/insights/page.ts";
import type { Review } from "../../../shared/insights/review.ts";
import type { Scope } from "../../../shared/insights/scope.ts";
import { timeSpent } from "../../../shared/insights/time-spent.ts";
import { toolTimings } from "../../../shared/insights/tool-timings.ts";
import { turnMetrics, turnsOf } from "../../../shared/insights/turns.ts";
import { usageOverTime } from "../../../shared/insights/usage.ts";
import { phraseText } from "../../../shared/model/phrase.ts";
import { known } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP } from "../../../shared/model/tables.ts";
import { isCall } from "../../../shared/model/totals.ts";
import { mapEach, type Work } from "../../../shared/model/work.ts";
import { errorClusters } from "./errors.ts";
import { linkedBars, stepLink, toolRow } from "./insight-links.ts";
import { estimateCosts } from "./prices.ts";
import type { Reader } from "./reader.ts";

const MAX_LISTED = 100;
const MAX_OCCURRENCES = 10;

function* top<Entry, Item>(entries: Entry[], toItem: (entry: Entry) => Item): Work<Top<Item>> {
  return { total: entries.length, items: yield* mapEach(entries.slice(0, MAX_LISTED), toItem) };
}

/** A log is read by its lines, and a database by its steps. */
function sighting(reader: Reader, { row, step }: Occurrence): Sighting {
  const { events } = reader.index;
  const link = stepLink(reader, reader.format.storage === "log" ? NO_STEP : step) ?? { event: reader.refOf(row) };
  return { line: events.lineOf(row) || null, time: known(events.time[row]), link };
}

function errorSighting(reader: Reader, occurrence: Occurrence): ErrorRow["latest"][number] {
  const { step } = occurrence;
  const message = errorMessage(reader, occurrence);
  const label = isCall(reader.index.steps, step) ? reader.conversations.label(new StepView(reader, step)) : undefined;
  const about = phraseText(label?.words ?? []);
  return { ...sighting(reader, occurrence), message, about: message.includes(about) ? "" : about };
}

function errorRow(reader: Reader, { occurrences, ...seen }: ErrorCluster): ErrorRow {
  return {
    message: errorMessage(reader, occurrences[0]),
    count: occurrences.length,
    ...seen,
    latest: occurrences
      .slice(-MAX_OCCURRENCES)
      .reverse()
      .map((occurrence) => errorSighting(reader, occurrence)),
  };
}

function* modelsPage(reader: Reader, { names, changes, limitedTo }: ModelUse): Work<ModelsPage> {
  const { events, steps } = reader.index;
  return {
    names: names.slice(0, MAX_LISTED),
    limitedTo,
    changes: yield* top(changes.toReversed(), ({ row, ...change }) => ({
      ...change,
      ...sighting(reader, { row, step: steps.conversation[events.step[row]] }),
      // A database says in which conversation the model changed, but not when.
      ...(reader.format.storage === "database" && { time: null }),
    })),
  };
}

function* reviewPage(reader: Reader, review: Review): Work<ReviewPage> {
  return {
    ...review,
    sessions: yield* top(review.sessions, (session) => session),
    bars: linkedBars(reader, review.bars),
  };
}

export function* insightsPage(reader: Reader, scope: Scope): Work<InsightsPage> {
  const { index } = reader;
  const { models, modelPhases, review } = reader.format.insights ?? {};
  const turns = yield* turnsOf(index, scope.hasStep);
  const metrics = yield* turnMetrics(index.steps, turns);
  const time = yield* timeSpent(index, turns, scope.hasStep, modelPhases);
  yield* estimateCosts(index, index.usage.model.subarray(0, index.usage.length).keys());
  const usage = yield* usageOverTime(index, scope.hasStep);
  const used = yield* modelUse(reader, models, scope);
  return {
    tools: yield* top(yield* toolTimings(reader, scope.hasStep), (timing) => toolRow(reader, timing)),
    turns: { ...metrics, slowest: stepLink(reader, metrics.slowest) },
    time: { ...time, bars: linkedBars(reader, time.bars) },
    usage: {
      ...usage,
      bars: linkedBars(reader, usage.bars),
      answerBars: usage.answerBars && linkedBars(reader, usage.answerBars),
    },
    errors: yield* top(yield* errorClusters(reader, scope), (cluster) => errorRow(reader, cluster)),
    models: models || used.names.length > 0 ? yield* modelsPage(reader, used) : null,
    review: review ? yield* reviewPage(reader, yield* review(reader, scope.hasStep)) : null,
  };
}
