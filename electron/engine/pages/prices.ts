import { createRequire } from "node:module";
import type * as Prices from "@pydantic/genai-prices";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import { Pricing } from "../../../shared/model/tables.ts";

/** The bundled list is large, so it is loaded when first needed. It is never updated over the network. */
let prices: typeof Prices | undefined;

/** For a model's name as logs give it, a provider with only that model, which spares each request the search for it. */
const providers = new Map<string, Prices.Provider | null>();
const ONLY_MODEL = "model";

function providerOf(name: string): Prices.Provider | null {
  prices ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  if (!providers.has(name)) {
    // Gateways put the maker before the name.
    const found = prices.calcPrice({}, name) ?? prices.calcPrice({}, name.replace(/^.*\//, ""));
    providers.set(name, found && { ...found.provider, models: [{ ...found.model, match: { equals: ONLY_MODEL } }] });
  }
  return providers.get(name) ?? null;
}

/** Gives list prices to those of these requests that name a model and no cost. Each is worked out once. */
export function estimateCosts({ usage, steps, symbols }: EventIndex, entries: Iterable<number>): void {
  for (const entry of entries) {
    if (usage.model[entry] === 0 || usage.pricing[entry] !== Pricing.Pending) continue;
    usage.pricing[entry] = Pricing.Settled;
    const [input, output] = [usage.input[entry], usage.output[entry]];
    const provider =
      Number.isNaN(usage.costUsd[entry]) && input >= 0 && output >= 0 && providerOf(symbols.texts[usage.model[entry]]);
    if (!provider) continue;
    const [read, written] = [usage.cacheRead[entry], usage.cacheWrite[entry]].map((count) => Math.max(0, count || 0));
    const tokens = {
      input_tokens: input + read + written,
      cache_read_tokens: read,
      cache_write_tokens: written,
      cache_write_1h_tokens: Math.min(written, usage.hourWrite[entry]),
      output_tokens: output,
    };
    const start = steps.start[usage.step[entry]];
    const price = prices?.calcPrice(tokens, ONLY_MODEL, {
      provider,
      timestamp: start > 0 ? new Date(start) : undefined,
    });
    if (!price) continue;
    usage.costUsd[entry] = price.total_price;
    usage.pricing[entry] = Pricing.Estimated;
  }
}
