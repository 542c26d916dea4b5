import * as fc from "fast-check";
import { expect, test } from "vitest";
import { HashIndex } from "../../shared/model/hash-index.ts";

// Few values in each part, so that hashes meet in a slot, and some differ only above the 32 bits that a slot holds.
const hash = fc
  .tuple(fc.nat(2), fc.constantFrom(0, 1, 0x400, 0x800, 0xfff), fc.integer({ min: -200, max: 200 }))
  .map(([high, middle, low]) => high * 2 ** 50 + middle * 2 ** 20 + (low & 0xfffff));
const change = fc.oneof(
  { weight: 400, arbitrary: fc.record({ key: hash, value: fc.nat(2 ** 31 - 1) }) },
  { weight: 2, arbitrary: fc.record({ room: fc.nat(3000) }) },
  { weight: 1, arbitrary: fc.constant("clear") },
);

test("a hash index answers as a Map does, through collisions, growth and clearing", async () => {
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 1500, size: "max" }), fc.array(hash), (changes, others) => {
      const index = new HashIndex();
      const map = new Map();
      for (const one of changes) {
        if (one === "clear") for (const either of [index, map]) either.clear();
        else if ("room" in one) index.reserve(one.room);
        else for (const either of [index, map]) either.set(one.key, one.value);
      }
      const keys = [...others, ...changes.flatMap(({ key }) => key ?? [])];
      expect([index.size, keys.map((key) => index.get(key))]).toEqual([map.size, keys.map((key) => map.get(key) ?? 0)]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
