import type { EventIndex } from "../model/event-index.ts";
import { cacheHitRate, promptSize } from "../model/step.ts";
import { sumTokens } from "../model/totals.ts";
import { formatCount } from "../model/units.ts";
import { endOf } from "./lookup.ts";
import type { Rule } from "./rule.ts";

const MIN_HIT_RATE = 50;
/** Providers cache no shorter prompt. */
const MIN_CACHED_TOKENS = 1024;

/** A large tool result lowers the rate, though the cache gave back all that it was given. */
function isMostlyNew({ usage }: EventIndex, entry: number): boolean {
  if (usage.ordinal[entry - 1] !== usage.ordinal[entry] - 1) return false;
  const before = promptSize(sumTokens(usage, [entry - 1]));
  return before < MIN_CACHED_TOKENS || usage.cacheRead[entry] * 100 >= before * MIN_HIT_RATE;
}

export const lowCacheHitRate: Rule = {
  id: "low_cache_hit_rate",
  title: "Cold prompt cache",
  severity: "warn",
  *find({ index, format }) {
    const { usage, steps } = index;
    const low: number[] = [];
    for (let entry = 0; entry < usage.length; entry++)
      if (usage.ordinal[entry] > 1 && (cacheHitRate(sumTokens(usage, [entry])) ?? 100) < MIN_HIT_RATE) low.push(entry);
    // A provider with no cache figures reports zero throughout.
    const cached = new Set<number>();
    for (let entry = 0; low.length > 0 && entry < usage.length; entry++)
      if (usage.cacheRead[entry] > 0 || usage.cacheWrite[entry] > 0) cached.add(steps.conversation[usage.step[entry]]);
    for (const entry of low) {
      const step = usage.step[entry];
      const conversation = steps.conversation[step];
      if (format.conversations?.resendsHistory && isMostlyNew(index, entry)) continue;
      if (cached.has(conversation)) yield { ...endOf(index, step), within: conversation, detail: entry };
    }
  },
  describe({ source, occurrences }) {
    const { usage } = source.index;
    const [first, ...later] = occurrences.slice(0, 6).map(({ detail = 0 }) => ({
      ordinal: usage.ordinal[detail],
      ...sumTokens(usage, [detail]),
    }));
    const others = later.map((tokens) => `${cacheHitRate(tokens)}%`).join(", ");
    return {
      message: `Request ${first.ordinal} of a turn read ${cacheHitRate(first)}% of its ${formatCount(promptSize(first))} prompt tokens from the cache.${others && ` Later ones read ${others}.`}`,
      next: "Look for what changes at the start of the prompt between requests: a time in the system prompt, the order of the tools, or compacted history.",
    };
  },
};
