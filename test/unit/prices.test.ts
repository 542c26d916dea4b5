import { calcPrice } from "@pydantic/genai-prices";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { estimateCosts } from "../../electron/engine/pages/prices.ts";
import { EventIndex } from "../../shared/model/event-index.ts";
import { atOnce } from "../../shared/model/work.ts";

// Flat, tiered, changed on a date, and cheaper at night.
const MODELS = ["gpt-4o", "claude-sonnet-4-5", "gemini-2.5-pro", "o3", "deepseek-chat"];
const count = fc.oneof(fc.constantFrom(0, 200_000, 200_001), fc.nat(300_000));
const time = fc.integer({ min: Date.UTC(2025, 0), max: Date.UTC(2027, 0) });

test("an estimate is what the price list gives for that one request", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...MODELS),
      time,
      fc.tuple(count, count, count, count, count),
      async (model, start, [input, cacheRead, briefWrite, hourWrite, output]) => {
        const index = new EventIndex();
        const step = index.conversation(0, index.addEvent(0, 1));
        index.steps.start[step] = start;
        const cacheWrite = briefWrite + hourWrite;
        index.addUsage(step, { model: index.symbols.idOf(model), input, cacheRead, cacheWrite, hourWrite, output });
        atOnce(estimateCosts(index, [0]));
        const tokens = {
          input_tokens: input + cacheRead + cacheWrite,
          cache_read_tokens: cacheRead,
          cache_write_tokens: cacheWrite,
          cache_write_1h_tokens: hourWrite,
          output_tokens: output,
        };
        const listed = calcPrice(tokens, model, { timestamp: new Date(start) });
        expect(index.usage.costUsd[0]).toBeCloseTo(listed.total_price, 9);
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});
