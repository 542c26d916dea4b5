import { createRequire } from "node:module";
import type * as Prices from "@pydantic/genai-prices";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import { Pricing } from "../../../shared/model/tables.ts";
import type { Work } from "../../../shared/model/work.ts";

/** The bundled list is large, so it is loaded when first needed. It is never updated over the network. */
let prices: typeof Prices | undefined;

function calcPrice(...question: Parameters<typeof Prices.calcPrice>): Prices.PriceCalculationResult {
  prices ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  return prices.calcPrice(...question);
}

/** In dollars: for the request itself, and for one token of each kind. */
type Rates = Record<"request" | "input" | "read" | "written" | "hourWritten" | "output", number>;

const ONLY_MODEL = "model";
const MINUTE_MS = 60_000;

/** The library takes long over each request, so it is asked only for a model's rates, once for each period and tier. */
class Tariff {
  /** It has only this model, which spares the search for it. */
  readonly #provider: Prices.Provider;
  readonly #hasPeriods: boolean;
  /** The sizes of prompt above which rates change, largest first. */
  readonly #tiers: number[];
  readonly #periods = new Map<number, Prices.ModelPrice | undefined>();
  readonly #rates = new Map<Prices.ModelPrice | undefined, Rates[]>();

  constructor({ provider, model }: Prices.PriceCalculation) {
    this.#provider = { ...provider, models: [{ ...model, match: { equals: ONLY_MODEL } }] };
    this.#hasPeriods = Array.isArray(model.prices);
    const periods = Array.isArray(model.prices) ? model.prices.map((period) => period.prices) : [model.prices];
    this.#tiers = periods
      .flatMap((period) => Object.values(period))
      .flatMap((price) => (typeof price === "object" ? price.tiers.map(({ start }) => start) : []))
      .concat(0)
      .sort((a, b) => b - a);
  }

  ratesAt(time: number, promptTokens: number): Rates {
    const minute = this.#hasPeriods ? Math.floor(time / MINUTE_MS) : 0;
    if (!this.#periods.has(minute)) this.#periods.set(minute, this.#ask(time, {})?.model_price);
    const period = this.#periods.get(minute);
    const byTier = this.#rates.get(period) ?? [];
    this.#rates.set(period, byTier);
    const tier = this.#tiers.findIndex((start) => start < promptTokens || start === 0);
    byTier[tier] ??= this.#measure(time, this.#tiers[tier] + 1);
    return byTier[tier];
  }

  /** Within a tier, the price grows evenly with each kind of token. */
  #measure(time: number, size: number): Rates {
    const total = (tokens: Prices.Usage): number => this.#ask(time, tokens)?.total_price ?? Number.NaN;
    const request = total({});
    const each = (tokens: Prices.Usage): number => (total({ input_tokens: size, ...tokens }) - request) / size;
    return {
      request,
      input: each({}),
      read: each({ cache_read_tokens: size }),
      written: each({ cache_write_tokens: size }),
      hourWritten: each({ cache_write_tokens: size, cache_write_1h_tokens: size }),
      output: each({ output_tokens: size }) - each({}),
    };
  }

  #ask(time: number, tokens: Prices.Usage): Prices.PriceCalculationResult {
    return calcPrice(tokens, ONLY_MODEL, { provider: this.#provider, timestamp: new Date(time) });
  }
}

/** By a model's name as logs give it. */
const tariffs = new Map<string, Tariff | null>();

function tariffOf(name: string): Tariff | null {
  if (!tariffs.has(name)) {
    // Gateways put the maker before the name.
    const found = calcPrice({}, name) ?? calcPrice({}, name.replace(/^.*\//, ""));
    tariffs.set(name, found && new Tariff(found));
  }
  return tariffs.get(name) ?? null;
}

/** Gives list prices to those of these requests that name a model and no cost. Each is worked out once. */
export function* estimateCosts({ usage, steps, symbols }: EventIndex, entries: Iterable<number>): Work<void> {
  for (const entry of entries) {
    if (usage.model[entry] === 0 || usage.pricing[entry] !== Pricing.Pending) continue;
    usage.pricing[entry] = Pricing.Settled;
    const [input, output] = [usage.input[entry], usage.output[entry]];
    const tariff =
      Number.isNaN(usage.costUsd[entry]) && input >= 0 && output >= 0 && tariffOf(symbols.texts[usage.model[entry]]);
    if (!tariff) continue;
    const [read, written] = [usage.cacheRead[entry], usage.cacheWrite[entry]].map((count) => Math.max(0, count || 0));
    const hourWritten = Math.min(written, usage.hourWrite[entry]);
    const start = steps.start[usage.step[entry]];
    const rates = tariff.ratesAt(start > 0 ? start : Date.now(), input + read + written);
    const ofCache = read * rates.read + (written - hourWritten) * rates.written + hourWritten * rates.hourWritten;
    usage.costUsd[entry] = rates.request + input * rates.input + ofCache + output * rates.output;
    usage.pricing[entry] = Pricing.Estimated;
    yield;
  }
}
