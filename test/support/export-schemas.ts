import { expect } from "vitest";
import * as z from "zod";

// The rules of ATIF v1.7 and of OTLP/JSON, as strictly as a writer must keep them.

function hasNoNull(fields: object) {
  return !Object.values(fields).includes(null);
}

const anyObject = z.record(z.string(), z.json());
const extra = anyObject.refine(hasNoNull).optional();
const count = z.int().nonnegative().optional();

const result = z.strictObject({
  source_call_id: z.string().optional(),
  content: z.string().optional(),
  subagent_trajectory_ref: z.array(z.strictObject({ trajectory_id: z.string() })).optional(),
  extra,
});

const anyStep = { step_id: z.int(), message: z.string(), timestamp: z.iso.datetime().optional(), extra };

const step = z.discriminatedUnion("source", [
  z.strictObject({ ...anyStep, source: z.enum(["user", "system"]) }),
  z.strictObject({
    ...anyStep,
    source: z.literal("agent"),
    model_name: z.string().optional(),
    reasoning_content: z.string().optional(),
    llm_call_count: z.int().positive().optional(),
    tool_calls: z
      .array(z.strictObject({ tool_call_id: z.string(), function_name: z.string(), arguments: anyObject, extra }))
      .optional(),
    observation: z.strictObject({ results: z.array(result) }).optional(),
    metrics: z
      .strictObject({
        prompt_tokens: count,
        completion_tokens: count,
        cached_tokens: count,
        cost_usd: z.number().optional(),
        extra,
      })
      .optional(),
  }),
]);

const trajectory = z.strictObject({
  schema_version: z.literal("ATIF-v1.7"),
  session_id: z.string().min(1),
  trajectory_id: z.string().optional(),
  agent: z.strictObject({ name: z.string(), version: z.string() }),
  steps: z.array(step).min(1),
  subagent_trajectories: z.array(z.looseObject({ trajectory_id: z.string() })).optional(),
  extra,
});

export function checkAtif(document: unknown) {
  const { steps, subagent_trajectories: embedded = [] } = trajectory.parse(document);
  const ids = embedded.map(({ trajectory_id }) => trajectory_id);
  expect(steps.map(({ step_id }) => step_id)).toEqual(steps.map((_, at) => at + 1));
  expect(new Set(ids).size).toBe(ids.length);
  for (const { tool_calls = [], observation } of steps.filter((one) => one.source === "agent")) {
    const calls = [undefined, ...tool_calls.map(({ tool_call_id }) => tool_call_id)];
    for (const { source_call_id, subagent_trajectory_ref = [] } of observation?.results ?? []) {
      expect(calls).toContain(source_call_id);
      for (const { trajectory_id } of subagent_trajectory_ref) expect(ids).toContain(trajectory_id);
    }
  }
  embedded.forEach(checkAtif);
}

const decimal = z.string().regex(/^\d+$/);
const spanId = z.string().regex(/^[\da-f]{16}$/);
const value = z.union([
  z.strictObject({ stringValue: z.string() }),
  z.strictObject({ boolValue: z.boolean() }),
  z.strictObject({ intValue: decimal }),
  z.strictObject({ doubleValue: z.number() }),
]);
const attributes = z.array(z.strictObject({ key: z.string(), value }));

const span = z.strictObject({
  traceId: z.string().regex(/^[\da-f]{32}$/),
  spanId,
  parentSpanId: spanId.optional(),
  name: z.string().min(1),
  kind: z.int().min(1).max(5),
  startTimeUnixNano: decimal.length(19),
  endTimeUnixNano: decimal.length(19),
  attributes,
  status: z.strictObject({ code: z.literal(2).optional(), message: z.string().optional() }),
});

const request = z.strictObject({
  resourceSpans: z.array(
    z.strictObject({
      resource: z.strictObject({ attributes }),
      scopeSpans: z.array(z.strictObject({ scope: z.strictObject({ name: z.string() }), spans: z.array(span) })),
    }),
  ),
});

/** Returns the spans, with their attributes by name. */
export function checkOtlp(text: string) {
  const spans = text
    .trimEnd()
    .split("\n")
    .flatMap((line) => request.parse(JSON.parse(line)).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap((scoped) => scoped.spans));
  const ids = new Set(spans.map((one) => one.traceId + one.spanId));
  expect(ids.size).toBe(spans.length);
  expect(spans.filter((one) => one.parentSpanId && !ids.has(one.traceId + one.parentSpanId))).toEqual([]);
  expect(spans.filter((one) => one.endTimeUnixNano < one.startTimeUnixNano)).toEqual([]);
  return spans.map((one) => ({
    ...one,
    attributes: Object.fromEntries(one.attributes.map(({ key, value: held }) => [key, Object.values(held)[0]])),
  }));
}
