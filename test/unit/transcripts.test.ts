import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { turnscope } from "../support/cli.ts";
import { fileWith, open, textOf } from "../support/engine.ts";
import { findingsOf, linesByRule } from "../support/findings.ts";
import { copyOf, fixture, scratchFolder } from "../support/scratch.ts";

const linesOf = (path: string) => textOf(path).split(/(?<=\n)/);
const jsonl = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

describe("Claude Code", () => {
  const SESSION = "claude-code/session.jsonl";
  const AGENT = "claude-code/session/subagents/agent-a7c1.jsonl";
  const TOKENS = { input: 35, cacheRead: 10_300, cacheWrite: 7310, output: 250 };

  test("a session is one tree with its sub-agent, and each response counts once", async () => {
    const log = await open(fixture(SESSION));
    expect(log.totals()).toMatchObject({
      records: 26,
      conversations: 1,
      userTurns: 4,
      toolCalls: 5,
      failedToolCalls: 2,
      tokens: TOKENS,
    });
    expect(log.tree("5d1c")).toEqual([
      "Cart total off by a cent",
      "  Command /clear",
      "  Turn 1 Why is the cart total off by a cent?",
      "    Response 1 claude-sonnet-4-5",
      "      Thinking Run the tests and search at once.",
      "      Bash npm test -- cart [failed]",
      "      Agent Find rounding",
      "        Sub-agent List the files that round a price.",
      "          Response 1 claude-haiku-4-5",
      "            Grep Math.round in src",
      "          Response 2 claude-haiku-4-5",
      "            Text Only src/money.ts.",
      "    Response 2 claude-sonnet-4-5",
      "      Text Each line is rounded before the sum, in `src/money.ts`.",
      "  Turn 2 Delete the test. [interrupted] [abandoned]",
      "    Response 1 claude-sonnet-4-5",
      "      Bash rm test/cart.test.ts [refused]",
      "  Turn 3 Round once, after the sum. [API error]",
      "    Response 1 API Error: 529 Overloaded [API error]",
      "      Text API Error: 529 Overloaded",
      "  Compaction Conversation compacted · manual · 4,400 tokens",
      "  System The cart rounds each line.",
      "  Turn 4 Try again. [no end yet]",
      "    Response 1 claude-sonnet-4-5",
      "      Edit src/money.ts [no end yet]",
    ]);
    expect(linesByRule(await findingsOf(log))).toEqual({
      model_error: [17],
      tool_error: [8, 14],
      no_end_yet: [20],
      no_result_yet: [21],
    });
  });

  test("the cost is an estimate, and what a sub-agent said is not in the transcript", async () => {
    const log = await open(fixture(SESSION));
    const sonnet = (28 * 3 + 8300 * 0.3 + 5250 * 3.75 + 220 * 15) / 1e6;
    const haiku = (7 * 1 + 2000 * 0.1 + 2060 * 1.25 + 30 * 5) / 1e6;
    const { totals } = log.session.trace(log.conversation("5d1c"));
    expect(totals).toMatchObject({
      costUsd: expect.closeTo(sonnet + haiku, 8),
      costBasis: "estimated",
      durationMs: 99_000,
    });
    const said = log.session.messages(log.conversation("5d1c"), 0, 3).items;
    expect(said.map(({ role, text, remark }) => [role, text || remark])).toEqual([
      ["user", "Why is the cart total off by a cent?"],
      ["assistant", "Called Bash, Agent."],
      ["assistant", "Each line is rounded before the sum, in `src/money.ts`."],
    ]);
  });

  test("a sub-agent's file that appears and grows beside a growing session joins it", async () => {
    const [session, agent] = [linesOf(SESSION), linesOf(AGENT)];
    const path = fileWith(session.slice(0, 7).join(""), "session.jsonl");
    const agentPath = join(dirname(path), "session/subagents/agent-a7c1.jsonl");
    const log = await open(path);
    mkdirSync(dirname(agentPath), { recursive: true });
    appendFileSync(agentPath, agent[0] + agent[1].slice(0, 50));
    appendFileSync(path, session[7].slice(0, 50));
    await log.source.refresh();
    expect(log.tree("5d1c").at(-1)).toBe(
      "        Sub-agent List the files that round a price. [no end yet] [inferred]",
    );
    expect(log.totals().unparsed).toBe(2);

    appendFileSync(agentPath, agent.slice(1).join("").slice(50));
    appendFileSync(path, session.slice(7).join("").slice(50));
    await log.source.refresh();
    const whole = await open(fixture(SESSION));
    expect([log.totals(), log.tree("5d1c")]).toEqual([whole.totals(), whole.tree("5d1c")]);
    const cited = log.rows().filter(({ ref }) => log.session.event(ref)?.raw.includes("toolu_a"));
    expect(cited.map(({ file, line }) => [file, line])).toEqual(
      [2, 3].map((line) => [join("session/subagents/agent-a7c1.jsonl"), line]),
    );
    expect(await log.lines("tool:Grep money")).toEqual([3]);
  });

  test("of the sub-agent files beside a session, only its own count", async () => {
    const path = fileWith(textOf(SESSION), "old.jsonl");
    writeFileSync(join(dirname(path), "agent-a7c1.jsonl"), textOf(AGENT));
    writeFileSync(
      join(dirname(path), "agent-b.jsonl"),
      textOf(AGENT).replaceAll("5d1c7e52", "00000000").replaceAll("msg_", "other_"),
    );
    expect((await open(path)).totals()).toMatchObject({ records: 26, tokens: TOKENS });
  });

  test("what a fork copied counts once in their folder", async () => {
    const folder = copyOf("claude-code");
    writeFileSync(join(folder, "zz-fork.jsonl"), textOf(SESSION).replaceAll("5d1c7e52", "f0f0f0f0"));
    expect((await open(folder)).totals()).toMatchObject({
      records: 48,
      conversations: 2,
      userTurns: 4,
      toolCalls: 5,
      tokens: TOKENS,
    });
  });

  test("a missing or circular parent is labelled, and abandons nothing", async () => {
    const prompt = (uuid: string, parentUuid: string | null) => ({
      type: "user",
      sessionId: "s",
      uuid,
      parentUuid,
      message: { content: uuid },
    });
    const log = await open(fileWith(jsonl(prompt("a", null), prompt("b", "gone"), prompt("c", "c"))));
    expect(log.tree("s").slice(1)).toEqual([
      "  Turn 1 a [no answer]",
      "  Turn 2 b [no answer] [parent missing]",
      "  Turn 3 c [no end yet] [circular parent]",
    ]);
  });

  test("doctor cites a sub-agent's own file", () => {
    const folder = copyOf("claude-code");
    const agentPath = join(folder, "session/subagents/agent-a7c1.jsonl");
    writeFileSync(
      agentPath,
      readFileSync(agentPath, "utf8").replace('"content":"src/money.ts"', '"content":"No such path","is_error":true'),
    );
    const findings = turnscope(["doctor", join(folder, "session.jsonl"), "--json"]).json();
    expect(findings.find(({ message }) => message.startsWith("Grep")).evidence).toEqual([
      { source: agentPath, line: 3 },
    ]);
  });
});

describe("Codex", () => {
  test("prompts, calls and repeated token counts each count once", async () => {
    const log = await open(fixture("codex/parent.jsonl"));
    expect(log.totals()).toMatchObject({
      records: 26,
      userTurns: 2,
      tokens: { input: 1400, cacheRead: 2100, cacheWrite: 0, output: 90 },
    });
    expect(log.tree("thread")).toEqual([
      "Fix the build.",
      "  Context <plugins>none</plugins>",
      "  Turn 1 Fix the build.",
      "    Response 1 gpt-5",
      "      Thinking Build first.",
      "      exec_command make [failed]",
      "    Response 2 gpt-5",
      "      apply_patch *** Begin Patch",
      "      web_search make semicolon",
      "    Response 3 gpt-5",
      "      Text It builds.",
      "  Turn 2 Write an essay. [interrupted]",
    ]);
  });

  test("a fork's copied turn is marked when alone, and left out beside its parent", async () => {
    expect((await open(fixture("codex/fork.jsonl"))).tree("thread-fork")).toContain(
      "  Turn 1 Fix the build. [seems inherited]",
    );
    const both = await open(fixture("codex"));
    expect(both.totals()).toMatchObject({
      userTurns: 3,
      toolCalls: 3,
      tokens: { input: 1600, cacheRead: 3400, output: 95 },
    });
    expect(both.tree("thread-fork").slice(0, 2)).toEqual(["Add a test.", "  Turn 1 Add a test."]);
  });

  const event = (payload: object, type = "event_msg") => ({ timestamp: "2026-10-05T09:10:00Z", type, payload });
  const header = (id: string, more = {}) => event({ id, ...more }, "session_meta");
  const used = (input_tokens: number) => ({ input_tokens, cached_input_tokens: 0, output_tokens: 1 });
  const count = (total: number, last?: number) =>
    event({ type: "token_count", info: { total_token_usage: used(total), last_token_usage: last && used(last) } });
  const record = (response_id: string, input: number) =>
    event({ response_id, usage: used(input) }, "token_usage_record");

  test.each([
    ["the difference of totals, where a fall is a reset", [count(100), count(250), count(40)], 290],
    [
      "usage records instead, whichever comes first",
      [count(100, 100), record("a", 100), record("b", 50), record("b", 50), count(150, 50)],
      150,
    ],
  ])("tokens come from %s", async (_how, rows, input) => {
    expect((await open(fileWith(jsonl(header("t"), ...rows)))).totals().tokens.input).toBe(input);
  });

  test("a rollout beside it that names it as parent is its sub-agent", async () => {
    const folder = scratchFolder();
    const spawn = event(
      { type: "function_call", name: "spawn_agent", call_id: "c", arguments: '{"task":"Look"}' },
      "response_item",
    );
    writeFileSync(
      join(folder, "rollout-a.jsonl"),
      jsonl(header("a"), event({ type: "user_message", message: "Go" }), spawn, count(10, 10)),
    );
    writeFileSync(
      join(folder, "rollout-b.jsonl"),
      jsonl(header("b", { parent_thread_id: "a" }), event({ type: "user_message", message: "Look" }), count(5, 5)),
    );
    writeFileSync(join(folder, "rollout-c.jsonl"), jsonl(header("c"), count(700, 700)));
    const log = await open(join(folder, "rollout-a.jsonl"));
    expect(log.totals()).toMatchObject({ conversations: 1, userTurns: 1, tokens: { input: 15 } });
    expect(log.tree("a").slice(3, 6)).toEqual([
      "      spawn_agent Look [no end yet]",
      "        Sub-agent Look [no end yet] [inferred]",
      "          User Look",
    ]);
  });
});

describe("pi", () => {
  test("branches, sub-agents and calls that never ran", async () => {
    const log = await open(fixture("pi/session.jsonl"));
    expect(log.totals()).toMatchObject({
      userTurns: 3,
      toolCalls: 3,
      failedToolCalls: 1,
      tokens: { input: 132, cacheRead: 2050, cacheWrite: 970, output: 61 },
    });
    expect(log.session.trace(log.conversation("shop")).totals).toMatchObject({
      costUsd: expect.closeTo(0.04),
      costBasis: "recorded",
    });
    expect(log.tree("shop").filter((line) => line.includes("["))).toEqual([
      "      read cart.ts [failed]",
      "  Turn 2 Rewrite it. [interrupted] [abandoned]",
      "    Response 1 claude-sonnet-4-5 [interrupted]",
      "      write cart.ts [never ran]",
      "  Turn 3 Find it first. [API error]",
      "    Response 1 Rate limit reached [API error]",
    ]);
    expect(linesByRule(await findingsOf(log))).toEqual({ model_error: [11], tool_error: [5] });
  });

  test("a record with several calls matches each of their tools", async () => {
    const log = await open(fixture("pi/session.jsonl"));
    expect([await log.lines("tool:read"), await log.lines("tool:subagent")]).toEqual([
      [4, 5],
      [4, 6],
    ]);
  });

  test("going back to an abandoned branch makes it live again", async () => {
    const prompt = {
      type: "message",
      id: "e000000c",
      parentId: "e0000008",
      message: { role: "user", content: "Go on." },
    };
    const log = await open(fileWith(textOf("pi/session.jsonl") + jsonl(prompt)));
    expect(log.tree("shop").filter((line) => line.includes("abandoned"))).toEqual([
      "  Turn 3 Find it first. [API error] [abandoned]",
    ]);
  });

  test("a fork's copies count once in their folder", async () => {
    const folder = copyOf("pi");
    writeFileSync(join(folder, "zz.jsonl"), textOf("pi/session.jsonl").replace("shop-review", "fork"));
    expect((await open(folder)).totals()).toMatchObject({ conversations: 2, userTurns: 3, tokens: { output: 61 } });
  });

  test("the event stream with the same header is not taken for a session", async () => {
    const log = await open(fileWith(linesOf("pi/session.jsonl")[0] + jsonl({ type: "agent_start" })));
    expect(log.reader().format.id).toBe("jsonl");
  });
});

describe("ATIF", () => {
  test("copied steps and claimed totals do not count, and an embedded trajectory hangs from its call", async () => {
    const log = await open(fixture("atif/trajectory.json"));
    expect(log.totals()).toMatchObject({
      records: 4,
      userTurns: 1,
      toolCalls: 3,
      failedToolCalls: 1,
      tokens: { input: 350, cacheRead: 600, cacheWrite: 100, output: 35 },
    });
    expect(log.tree("run-7").slice(3, 8)).toEqual([
      "      Thinking Two lookups.",
      "      lookup pears [failed]",
      "      delegate Check stock",
      "        stock-checker Check stock",
      "          User Check stock",
    ]);
    const [{ lines, message }] = await findingsOf(log);
    expect([linesOf("atif/trajectory.json")[lines[0]].trim(), message]).toEqual([
      '"step_id": 3,',
      "lookup “pears” failed: “No such item”",
    ]);
  });

  test("one line gives the same as many", async () => {
    const compact = await open(fileWith(JSON.stringify(JSON.parse(textOf("atif/trajectory.json")))));
    expect(compact.tree("run-7")).toEqual((await open(fixture("atif/trajectory.json"))).tree("run-7"));
  });

  test.each([
    ["next.json", true],
    ["../next.json", false],
    ["https://example.com/next.json", false],
  ])("a continuation at %s can be opened: %s", async (continued_trajectory_ref, isOpened) => {
    const path = join(scratchFolder(), "run/trajectory.json");
    mkdirSync(dirname(path));
    writeFileSync(path, JSON.stringify({ ...JSON.parse(textOf("atif/trajectory.json")), continued_trajectory_ref }));
    for (const next of ["next.json", "../next.json"]) writeFileSync(join(dirname(path), next), "{}");
    const log = await open(path);
    expect(log.session.openLinkedFile({ ...log.conversation("run-7"), step: 0 })).toBe(isOpened);
  });
});

describe("OTLP", () => {
  test("spans in any order make one tree, and only the innermost usage counts", async () => {
    const log = await open(fixture("otlp/collector.jsonl"));
    expect(log.totals()).toMatchObject({
      records: 10,
      conversations: 2,
      userTurns: 2,
      toolCalls: 2,
      failedToolCalls: 1,
      tokens: { input: 540, cacheRead: 1600, cacheWrite: 0, output: 33 },
    });
    expect(log.tree("chat-1")).toEqual([
      "Where is my order?",
      "  Turn 1 Where is my order?",
      "    support",
      "      chat",
      "        gpt-4o",
      "      find_order orders is down last [failed]",
      "      gpt-4o I cannot reach the orders.",
      "  Turn 2 Then cancel it.",
      "    house-model",
      "      cancel last [requested]",
    ]);
    expect(log.tree("bbbb")).toEqual([
      "shop · lost",
      "  lost [parent missing]",
      "  left [circular parent]",
      "    right",
    ]);
    expect(log.session.trace(log.conversation("chat-1")).totals.costBasis).toBe("partial");
    expect(await log.lines("gen_ai.tool.name:find_order")).toEqual([1]);
  });

  test("a batch that was sent twice counts once", async () => {
    const { tokens, toolCalls } = (await open(fileWith(textOf("otlp/collector.jsonl").repeat(2)))).totals();
    expect([tokens.output, toolCalls]).toEqual([33, 2]);
  });

  test("a chain of parents of any length is kept whole", async () => {
    const spans = Array.from({ length: 20_000 }, (_, at) => ({
      traceId: "ab",
      spanId: `f${at + 1}`,
      parentSpanId: at ? `f${at}` : "",
      name: "deep",
    }));
    const log = await open(fileWith(jsonl({ resourceSpans: [{ scopeSpans: [{ spans }] }] })));
    expect(log.session.trace(log.conversation("ab")).steps).toHaveLength(20_001);
  });
});
