import { rmSync } from "node:fs";
import { generateLog } from "../support/generator.ts";
import { scratchFile } from "../support/scratch.ts";
import { generated, MEGABYTES } from "./inputs.ts";
import { atMost, inTurns, ms, report, under } from "./measure.ts";
import { peakMemory } from "./opening.ts";

export function scaling() {
  const small = generated("tallow");
  const path = scratchFile("tallow.log");
  const large = { path, records: generateLog("tallow", MEGABYTES * 10, path).records };
  const [smallMs, largeMs] = inTurns(
    3,
    () => peakMemory(small),
    () => peakMemory(large),
  );
  const bytesPerRow = peakMemory(large).bytes / large.records;
  rmSync(path);
  report(
    `summary, 5 GB against ${MEGABYTES} MB`,
    `${ms(largeMs)}, ${ms(smallMs)}: ${(largeMs / smallMs).toFixed(1)}x`,
    atMost(largeMs / smallMs, 12),
  );
  report("  peak memory of the process, by row", `${bytesPerRow.toFixed(0)} bytes`, under(bytesPerRow, 80, "bytes"));
}
