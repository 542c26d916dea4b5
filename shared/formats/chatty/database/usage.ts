import { asFields, asList, asNumber, type Fields } from "../../../model/json.ts";
import { type Outline, ROOT } from "../../../model/outline.ts";
import type { Usage } from "../../../model/step.ts";
import { milliseconds } from "./messages.ts";

function usageOf(stored: Fields, prefix = ""): Usage {
  return {
    input: asNumber(stored[`${prefix}input_tokens`]),
    cacheRead: asNumber(stored[`${prefix}cache_read_tokens`]),
    cacheWrite: asNumber(stored[`${prefix}cache_write_tokens`]),
    output: asNumber(stored[`${prefix}output_tokens`]),
    costUsd: asNumber(stored[`${prefix}estimated_cost_usd`]),
  };
}

/** One entry a request where the calls add up to the exchange's own figures, which govern; else one for them all. */
function requestsOf(stored: Fields): (Usage & { ordinal?: number })[] {
  const whole = usageOf(stored);
  const calls = asList(stored.calls)
    .map(asFields)
    .map((call) => ({ ...usageOf(call), ordinal: asNumber(call.turn) ?? 0 }));
  const addsUp = (["input", "cacheRead", "cacheWrite", "output"] as const).every(
    (count) => calls.reduce((sum, call) => sum + (call[count] ?? 0), 0) === (whole[count] ?? 0),
  );
  return calls.length > 0 && addsUp
    ? calls.map((call, at) => ({ ...call, costUsd: at === 0 ? whole.costUsd : null }))
    : [whole];
}

export interface Answer {
  step: number;
  time: number | null;
}

const ROUNDING = 1e-6;

/** Stored times are whole seconds, and a message is saved just after its last request ends. */
const CLOCK_SLACK_MS = 1000;

/**
 * Usage is stored apart from the messages, about one entry for each completed answer. It goes to an answer where the
 * counts agree or its time says which; otherwise it stays with the conversation.
 */
export function assignUsage(tokenUsage: Fields, answers: readonly Answer[]): Outline["usage"] {
  const stored = asList(tokenUsage.message_usages).map(asFields);
  const isOwn = (entry: Fields): boolean => !entry.delegated_to && !entry.plugin;
  const isParallel = stored.filter(isOwn).length === answers.length;
  let next = 0;
  const assigned = stored.flatMap((entry) => {
    const at = milliseconds(entry.at);
    let answer: Answer | undefined;
    if (isOwn(entry) && isParallel) answer = answers[next++];
    else if (isOwn(entry) && at !== null) {
      while (next < answers.length && (answers[next].time ?? 0) < at - CLOCK_SLACK_MS) next++;
      answer = answers[next];
    }
    return requestsOf(entry).map((used) => ({ ...used, step: answer?.step ?? ROOT }));
  });
  return [...assigned, ...remainderOf(usageOf(tokenUsage, "total_"), assigned)];
}

/** The stored totals govern, so what the entries do not account for goes to the conversation as a whole. */
function remainderOf(total: Usage, entries: readonly Usage[]): Outline["usage"] {
  const left = (figure: keyof Usage): number | null => {
    const rest = entries.reduce((sum, entry) => sum - (entry[figure] ?? 0), total[figure] ?? 0);
    return rest > ROUNDING ? rest : null;
  };
  const rest = {
    input: left("input"),
    cacheRead: left("cacheRead"),
    cacheWrite: left("cacheWrite"),
    output: left("output"),
    costUsd: left("costUsd"),
  };
  return Object.values(rest).some((figure) => figure !== null) ? [{ ...rest, step: ROOT }] : [];
}
