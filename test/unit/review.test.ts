import { expect, test } from "vitest";
import { everyPrompt, review } from "../../shared/formats/avocado/review.ts";
import { atOnce } from "../../shared/model/work.ts";
import { avocadoServer, TELEMETRY } from "../support/avocado-server.ts";
import { fileWith, jsonOf, open } from "../support/engine.ts";
import { fixture } from "../support/scratch.ts";

const FILE = fixture("avocado/chat-telemetry.ndjson");
const ANSWERS = ["all", "dev", "manual-2026-03-01-a", "manual-2026-03-01-b", "unknown-session"];

async function compared(path: string, name: string) {
  const { request, response } = jsonOf(`avocado/oracle/full-review-${name}.json`);
  const session = new URLSearchParams(request.split("?")[1]).get("session");
  const reader = (await open(path)).reader();
  const { steps, symbols } = reader.index;
  const ours = atOnce(
    review(reader, (step) => !session || symbols.texts[steps.name[steps.conversation[step]]] === session),
  );
  expect(ours.server).toMatchObject({ rows: response.analyzed, failureRate: response.failureRate });
  expect(ours.recommendations).toHaveLength(response.recommendationCount);
  for (const key of ["appliedCount", "failedCount", "failureByOutcome", "failureByReasonCategory"])
    expect(ours[key], key).toEqual(response[key]);
  return [ours.topFailedPrompts, response.topFailedPrompts];
}

test.each(ANSWERS)("the review of the file is the server's: %s", async (name) => {
  const [ours, theirs] = await compared(FILE, name);
  expect(ours).toEqual(theirs);
});

test.each(ANSWERS)("so is that of the server's log, which has a clock of its own: %s", async (name) => {
  const [ours, theirs] = await compared(fixture("avocado/server.log"), name);
  expect(ours).toMatchObject(theirs.map(({ lastAt, ...rest }) => rest));
});

test("so is that of a running server", async () => {
  const [ours, theirs] = await compared((await avocadoServer(538, 1000)).url, "all");
  expect(ours).toEqual(theirs);
});

test("a plan that fails on approval is a failure, though not to the server", async () => {
  const rows = [{ phase: "received" }, { phase: "result", outcome: "apply_pending_plan_error" }];
  const path = fileWith(rows.map((row) => `${JSON.stringify({ ...TELEMETRY[0], ...row })}\n`).join(""));
  const found = atOnce(review((await open(path)).reader()));
  expect(found).toMatchObject({ requests: 1, failedCount: 1, failureRate: 1, server: { rows: 2, failureRate: 0 } });
  expect(found.server.explanation).toContain("approved plan");
});

test.each(["chat-telemetry.ndjson", "server.log"])("every prompt with a result in %s is tallied", async (name) => {
  const prompts = atOnce(everyPrompt((await open(fixture(`avocado/${name}`))).reader()));
  const results = Map.groupBy(
    TELEMETRY.filter(({ phase }) => phase === "result"),
    ({ promptHash }) => promptHash,
  );
  expect(prompts.map(({ describe, requests }) => [describe().promptHash, requests])).toEqual(
    [...results].map(([hash, { length }]) => [hash, length]),
  );
  expect(prompts.reduce((sum, { failures }) => sum + failures, 0)).toBe(17);
});

test("the review obeys the query, and counts tokens once", async () => {
  const { id, session } = await open(FILE);
  const page = (query: string) => session.timelines.insights({ sources: [id], query });
  expect((await page("")).usage.costUsd).toBeCloseTo(0.2899, 3);
  expect((await page("promptHash:2d21912650aec88e")).review).toMatchObject({
    failedCount: 4,
    failureByOutcome: { planning_exhausted: 4 },
  });
});
