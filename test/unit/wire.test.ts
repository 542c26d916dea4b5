import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fromWire, toWire } from "../../shared/wire.ts";

test("every value of the protocol comes back as it went", async () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("\0", "\0u", "\0s\0n1", "__proto__", "toJSON", "\ud800"));
  const number = fc.double().filter((value) => !Object.is(value, -0));
  const leaf = fc.oneof(
    text,
    number,
    fc.bigInt(),
    fc.constantFrom(null, undefined, true),
    fc.int32Array(),
    fc.array(number).map((items) => Float64Array.from(items)),
  );
  const value = fc.anything({ key: text, values: [leaf] });
  await fc.assert(
    fc.property(value, (sent) => void expect(fromWire(toWire({ sent }))).toStrictEqual({ sent })),
    { seed: 5, numRuns: 1000 },
  );
  expect(fromWire(toWire(new Error("no such field")))).toEqual(new Error("no such field"));
});
