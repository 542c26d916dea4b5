import { describe, expect, test } from "vitest";
import { fileWith, jsonOf, open, textOf } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { fixture } from "../support/scratch.ts";

describe.each(["healthy.log", "faults.log", "interleaved.log"])("%s", (name) => {
  async function owners() {
    const log = await open(fixture(`tallow/${name}`));
    const writers = jsonOf("tallow/owners.json")[name];
    const idOf = new Map(log.session.conversations(log.id, 0, 100).items.map(({ ref, id }) => [ref.conversation, id]));
    return log.rows().map(({ ref, line }) => {
      const { step, isOwnerInferred } = log.session.event(ref);
      const truth = writers.find(({ lineRanges }) =>
        lineRanges.some(([first, last]) => line >= first && line <= last),
      ).sessionId;
      return { line, isOwnerInferred, isRight: idOf.get(step.conversation) === truth };
    });
  }

  test("shows no wrong owner as certain", async () => {
    const lines = await owners();
    expect(lines.filter(({ isOwnerInferred, isRight }) => !isOwnerInferred && !isRight)).toEqual([]);
    expect(lines.filter(({ isOwnerInferred }) => !isOwnerInferred).length).toBeGreaterThan(
      name === "interleaved.log" ? 20 : 85,
    );
  });

  test("infers nearly every other owner rightly", async () => {
    expect((await owners()).filter(({ isRight }) => !isRight).length).toBeLessThanOrEqual(
      name === "interleaved.log" ? 2 : 0,
    );
  });
});

test("counts equal the recorded answers", async () => {
  const log = await open(fixture("tallow/faults.log"));
  expect(log.totals()).toMatchObject({
    records: 137,
    unparsed: 0,
    conversations: 7,
    userTurns: 9,
    toolCalls: 21,
    failedToolCalls: 8,
    levels: { error: 12, info: 125 },
    tokens: { input: null, output: null },
  });
});

test("a sub-agent's session hangs under it, and blocked, redacted and cut calls say so", async () => {
  const tree = (await open(fixture("tallow/faults.log"))).tree("01a2d53e-32bb");
  const call = tree.indexOf("      subagent Review src/tax.js");
  expect(tree.slice(call, call + 8)).toEqual([
    "      subagent Review src/tax.js",
    "        reviewer Review src/tax.js [failed] [exit 1]",
    "          Session Task: Review src/tax.js [inferred]",
    "            Run 1 Task: Review src/tax.js",
    "              Turn 0",
    "                read src/tax.js",
    "              Turn 1",
    "                bash ./flaky.sh lint [failed]",
  ]);
  expect(tree).toContain("      bash rm -rf build [blocked]");
  expect(tree).toContain("      write docs/checklist.md [cut by tallow]");
  expect(tree.find((line) => line.includes("issue_lookup"))).toContain("[redacted by tallow]");
});

test("a crash ends its run, while a call at the end of a killed session stays open", async () => {
  const log = await open(fixture("tallow/faults.log"));
  expect(log.tree("01a2d53e-e837").slice(1)).toEqual([
    "  Run 1 Run the full checks [crashed]",
    "    Turn 0 [never finished]",
    "      bash ./check.sh 3 [never finished]",
    "      Uncaught exception Cannot read properties of undefined (reading 'branch') [crash]",
  ]);
  expect(log.tree("01a2d53f-08a5").at(-1)).toBe("      bash sleep 4 [no end yet]");
});

test("a process that outlives an unhandled rejection finishes its run", async () => {
  const rest =
    tallow("error/unhandled_rejection", { message: "oops" }) +
    tallow("turn/end", { turnIndex: 0, toolResultCount: 0 }) +
    tallow("agent/end");
  expect((await open(fileWith(tallowSession("s", "Go") + rest))).tree("s")[1]).toBe("  Run 1 Go");
});

test("a banner, a torn record and a stack trace stay in place and are counted", async () => {
  const lines = textOf("tallow/healthy.log").split("\n");
  const log = await open(
    fileWith(
      [
        "tallow 0.9.10",
        ...lines.slice(0, 5),
        '{"ts":"2027-01',
        "Error: x",
        "    at y (z.js:1:1)",
        "",
        ...lines.slice(5),
      ].join("\n"),
    ),
  );
  expect(log.totals()).toMatchObject({ records: 88, unparsed: 4, conversations: 3 });
  expect(
    log
      .rows()
      .filter(({ isUnparsed }) => isUnparsed)
      .map(({ line }) => line),
  ).toEqual([1, 7, 8, 9]);
});

test("crash.log gives one record for each crash, with its whole stack", async () => {
  const log = await open(fixture("tallow/crash.log"));
  expect(log.rows().map(({ line }) => line)).toEqual([1, 10, 18]);
  expect(log.fieldsAt(10)).toMatchObject({
    type: "Unhandled promise rejection",
    message: "status cache is locked",
    stack: expect.stringMatching(/^Error: .*run\.ts:31:1\)$/s),
  });
});

test("a session goes to the sub-agent whose task it was given, and to no other", async () => {
  const starts = ["A", "B"]
    .map((task) => tallow("subagent/start", { agentId: task, agentType: `agent ${task}`, task }))
    .join("");
  const log = await open(
    fileWith(
      tallowSession("parent", "Go") + starts + tallowSession("stranger", "Hello") + tallowSession("b", "Task: B"),
    ),
  );
  expect(
    log
      .tree("parent")
      .slice(3, 6)
      .map((line) => line.trim()),
  ).toEqual(["agent A A [no end yet]", "agent B B [no end yet]", "Session Task: B [inferred]"]);
});

test("a run whose prompt is not in the session is neither counted nor numbered", async () => {
  const log = await open(fixture("tallow/faults.log"));
  const tree = log.tree("01a2d53f-188e").join("\n");
  expect([tree.includes("Part of a run"), /Run \d/.test(tree)]).toEqual([true, false]);
});
