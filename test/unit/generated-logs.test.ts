import { expect, test } from "vitest";
import { open } from "../support/engine.ts";
import { generateLog, hasGenerator } from "../support/generator.ts";
import { scratchFile } from "../support/scratch.ts";

async function generated(format: string) {
  const path = scratchFile();
  const truth = generateLog(format, 20, path, 42);
  const log = await open(path);
  expect(log.totals()).toMatchObject({ records: truth.records, unparsed: 0 });
  return { log, truth };
}

test.skipIf(!hasGenerator)("a generated tallow log gives its true totals", async () => {
  const { log, truth } = await generated("tallow");
  expect(log.totals()).toMatchObject({
    conversations: truth.sessions,
    toolCalls: truth.toolCalls,
    failedToolCalls: truth.failedToolCalls,
    levels: { error: truth.failedToolCalls + truth.errorEvents },
  });
});

test.skipIf(!hasGenerator)("a generated Avocado log gives its true totals", async () => {
  const { log, truth } = await generated("avocado");
  expect(log.totals()).toMatchObject({ userTurns: truth.requests, levels: { error: truth.failedRequests } });
  expect(await log.lines("outcome:applied")).toHaveLength(truth.appliedRequests);
});

test.skipIf(!hasGenerator)("a generated tracing log gives its true totals", async () => {
  const { log, truth } = await generated("tracing");
  expect(log.totals()).toMatchObject({
    userTurns: truth.usageLines,
    levels: { info: truth.usageLines, warn: truth.warnings },
  });
});
