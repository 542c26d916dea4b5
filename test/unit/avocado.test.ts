import { expect, test } from "vitest";
import { StepKind } from "../../shared/model/step.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { fixture } from "../support/scratch.ts";

const COUNTS = {
  unparsed: 0,
  conversations: 4,
  userTurns: 70,
  toolCalls: 2,
  failedToolCalls: 1,
  tokens: { input: 98_728, cacheRead: 22_528, cacheWrite: 16_384, output: 1348 },
};

test("telemetry and the server log give the recorded counts", async () => {
  expect((await open(fixture("avocado/chat-telemetry.ndjson"))).totals()).toMatchObject({
    ...COUNTS,
    records: 538,
    levels: { error: 17 },
  });
  expect((await open(fixture("avocado/server.log"))).totals()).toMatchObject({ ...COUNTS, records: 1162 });
});

test("pnpm's prefix comes off, and its own lines stay as text", async () => {
  const log = await open(fixture("avocado/dev-pnpm.log"));
  expect(log.totals()).toMatchObject({ records: 68, unparsed: 6, userTurns: 3 });
  expect(log.fieldsAt(23)).toMatchObject({ event: "planner_hallucinated_prop" });
});

test.each(["", "apps/orchestrator dev: "])(
  "pino-pretty gives the fields of the lines it was made from, behind %j",
  async (prefix) => {
    const pretty = await open(fileWith(textOf("avocado/server-pretty.log").replace(/^(?=.)/gm, prefix)));
    const originals = textOf("avocado/server.log")
      .split("\n")
      .slice(736, 762)
      .map((line) => JSON.parse(line));
    const envelope = { level: 0, time: 0, clock: 0, hostname: 0 };
    expect(pretty.rows().map((_, row) => ({ ...pretty.reader().fields(row), ...envelope }))).toEqual(
      originals.map((fields) => ({ ...fields, ...envelope })),
    );
    expect(pretty.totals()).toMatchObject({ records: 26, userTurns: 2 });
  },
);

test("the stripped-prop warning is read in its multi-line form", async () => {
  const log = await open(
    fileWith(
      "Planner generated an unsupported prop; stripped before apply\n  {\n    blockId: 'b_1',\n    blockType: 'CTA',\n    propName: 'quote',\n    allowedProps: [ 'title', 'text' ]\n  }\n",
    ),
  );
  expect(log.summaries()).toEqual(["CTA.quote stripped before apply b_1"]);
  expect(log.fieldsAt(1).allowedProps).toEqual(["title", "text"]);
});

test("a request's tree has its phases, repair and milestones", async () => {
  const tree = (await open(fixture("avocado/chat-telemetry.ndjson"))).tree("manual-2026-03-01-a");
  const start = tree.findIndex((line) => line.includes("index 9 is out of range"));
  const request = tree.findLastIndex((line, at) => at < start && line.startsWith("  Request"));
  expect(tree[request]).toMatch(/\[applied\]$/);
  expect(tree.slice(request + 1, request + 12).map((line) => line.trim().split(" ").slice(0, 2).join(" "))).toEqual([
    "Request received",
    "Plan generated",
    "First token",
    "First structured",
    "Plan ready",
    "Apply failed",
    "Repair attempt",
    "Repair generated",
    "Plan generated",
    "First op",
    "Done at",
  ]);
});

test("the rebuilt Debug panel agrees with the real server's answers", async () => {
  const log = await open(fixture("avocado/chat-telemetry.ndjson"));
  const panels = new Map<string, Record<string, string>>();
  for (const { ref } of log.session.conversations(log.id, 0, 10).items) {
    const { steps, kinds } = log.session.trace(ref);
    for (const step of steps.filter((_, at) => kinds[at] === StepKind.Request)) {
      const { text } = log.session.step({ ...ref, step }).sections.find(({ title }) => title === "Debug panel");
      const panel = Object.fromEntries(text.split("\n").map((line) => line.split(/: (.*)/).slice(0, 2)));
      panels.set(panel.traceId, panel);
    }
  }
  const answers = textOf("avocado/oracle/chat-responses.ndjson")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).debug)
    .filter((debug) => panels.get(debug?.traceId)?.outcome);
  expect(answers.length).toBeGreaterThan(55);
  for (const debug of answers) {
    expect(panels.get(debug.traceId)).toMatchObject({
      promptHash: debug.promptHash,
      outcome: debug.outcome,
      timeline: debug.timeline.map(({ stage, atMs }) => `${stage}:${atMs}ms`).join(" -> "),
      ...(debug.reasonCategory && { reason: debug.reasonCategory }),
      ...(debug.opTypes?.length && { ops: debug.opTypes.join(", ") }),
    });
  }
});
