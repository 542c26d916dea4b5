import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gistOf } from "../../shared/formats/transcript/gist.ts";
import { fileWith, open } from "../support/engine.ts";
import { alarms, findingsOf } from "../support/findings.ts";
import { scratchFolder } from "../support/scratch.ts";
import { plant } from "../support/transcripts.ts";

const jsonl = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const atSecond = (second: number) => new Date(Date.UTC(2026, 9, 5, 9, 0, second)).toISOString();
const rulesOf = async (log) => (await findingsOf(log)).map(({ rule }) => rule);

describe("Claude Code", () => {
  /** Each line is the child of the one before, a second later. */
  const chain = (lines: object[], shared = {}, prefix = "u") =>
    jsonl(
      lines.map((line, at) => ({
        parentUuid: at === 0 ? null : `${prefix}${at - 1}`,
        uuid: `${prefix}${at}`,
        isSidechain: false,
        sessionId: "s",
        timestamp: atSecond(at),
        ...shared,
        ...line,
      })),
    );
  const user = (content, more = {}) => ({ type: "user", message: { role: "user", content }, ...more });
  const response = (id: string, block: object, more = {}) => ({
    type: "assistant",
    message: {
      id,
      model: "claude-sonnet-4-5",
      content: [block],
      usage: { input_tokens: 1, output_tokens: 1 },
      ...more,
    },
  });
  const answer = (id: string, more = {}) => response(id, { type: "text", text: "Done." }, more);
  const call = (id: string, name = "Bash", input: object = { command: "ls" }, more = {}) =>
    response(`of-${id}`, { type: "tool_use", id, name, input }, more);
  const result = (id: string, more = {}, block = {}) =>
    user([{ type: "tool_result", tool_use_id: id, content: "ok", ...block }], more);

  function session(lines: object[], agents: Record<string, object[]> = {}) {
    const folder = scratchFolder();
    for (const [agentId, own] of Object.entries(agents))
      plant(join(folder, `s/subagents/agent-${agentId}.jsonl`), chain(own, { isSidechain: true, agentId }, agentId));
    return open(plant(join(folder, "s.jsonl"), chain(lines)));
  }

  test.each([
    ["plain words", (more: string) => `Go on\n${more}`, 1],
    ["words after a line break", (more: string) => `\n\nGo on ${more}`, 1],
    ["blanks", (more: string) => " ".repeat(more.length), 1],
    ["editor context", (more: string) => `<ide_selection>${more}</ide_selection>`, 0],
    ["editor context and words", (more: string) => `<ide_selection>${more}</ide_selection> Why?`, 1],
    ["a command's output", (more: string) => `  <local-command-stdout>${more}</local-command-stdout>`, 0],
  ])("a long block of %s is read as a short one is", async (_name, textWith, userTurns) => {
    const [short, long] = await Promise.all(
      [1, 5000].map((length) => {
        const block = { type: "text", text: textWith("é".repeat(length)) };
        return session([user([block]), response("m", block)]);
      }),
    );
    expect(long.totals()).toEqual({ ...short.totals(), userTurns });
    expect(long.tree("s")).toHaveLength(short.tree("s").length);
  });

  const NOTIFICATION = user("<task-notification><status>completed</status></task-notification>");
  const THOUGHT = response("m", { type: "thinking", thinking: "" }, { stop_reason: "end_turn" });
  const cached = (read: number, written: number) => ({
    usage: { input_tokens: 1, cache_read_input_tokens: read, cache_creation_input_tokens: written, output_tokens: 1 },
  });
  const twoRequests = (read: number) => [
    user("Go"),
    call("a", "Read", {}, cached(0, 9000)),
    result("a"),
    answer("m", cached(read, 40_000)),
  ];

  test.each([
    ["a prompt typed while a tool ran", [user("Go"), call("a"), result("a"), user("And this"), answer("m")]],
    ["a notification within a turn", [user("Go"), call("a"), NOTIFICATION, result("a"), answer("m")]],
    ["a turn that ends in thinking", [user("Go"), THOUGHT, user("More", { timestamp: atSecond(99) }), answer("n")]],
    ["a large result after a warm cache", twoRequests(9000)],
    ["one long command", [user("Go"), call("a"), result("a", { timestamp: atSecond(50) }), answer("m")]],
  ])("%s raises no alarm", async (_name, lines) => {
    const log = await session(lines);
    expect(alarms(await findingsOf(log))).toEqual([]);
    expect(log.tree("s").join()).not.toContain("no end");
  });

  test.each([
    ["low_cache_hit_rate", twoRequests(0)],
    ["run_without_end", [user("Go"), call("a"), result("a"), user("Hello?", { timestamp: atSecond(99) }), answer("m")]],
  ])("%s is still found", async (rule, lines) => expect(await rulesOf(await session(lines))).toEqual([rule]));

  test("editor context, shell commands and notifications are no user turns", async () => {
    const opened = { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" };
    const queued = { type: "attachment", attachment: { type: "queued_command", prompt: "Also this" } };
    const log = await session([
      user([opened]),
      user("<bash-input>ls</bash-input>"),
      user([opened, { type: "text", text: "Go" }]),
      queued,
      answer("m"),
      NOTIFICATION,
      answer("n"),
      user("<command-message>review</command-message><command-name>/review</command-name>"),
      answer("o"),
    ]);
    expect(log.totals().userTurns).toBe(2);
    expect(log.tree("s")).toEqual(expect.arrayContaining(["  Turn 1 Go", "    User Also this", "  Turn 3 /review"]));
  });

  test("a notice of its own does not answer an interrupted turn", async () => {
    const log = await session([
      user("Go"),
      user("[Request interrupted by user]"),
      answer("m", { model: "<synthetic>" }),
    ]);
    expect(log.tree("s").slice(1)).toEqual(["  Turn 1 Go [interrupted]", "    System Done."]);
  });

  test("a sub-agent is named by its type, and a call says when its file is missing", async () => {
    const task = (id: string) => call(id, "Task", { description: id, prompt: `Find ${id}`, subagent_type: "Explore" });
    const done = (id: string) => result(id, { toolUseResult: { agentId: id } });
    const log = await session([user("Go"), task("a"), done("a"), task("b"), done("b"), answer("m")], {
      a: [user("Find a"), answer("n")],
    });
    expect(log.tree("s")).toEqual(
      expect.arrayContaining(["        Explore Find a", "      Task b [sub-agent not found]"]),
    );
    expect(log.tree("s")).toContain("      Task a");
  });

  test("a side question's replay adds only a fuller count, and needs no call", async () => {
    const fuller = call("a", "Bash", {}, { usage: { input_tokens: 1, output_tokens: 70 } });
    const log = await session([user("Go"), call("a"), result("a"), answer("m")], {
      aside: [user("Go"), fuller, result("a", { timestamp: atSecond(900) }), user("Why?"), answer("n")],
    });
    expect(log.totals()).toMatchObject({ userTurns: 1, toolCalls: 1, tokens: { input: 3, output: 72 } });
    expect(await findingsOf(log)).toEqual([]);
  });

  test("a call's id may come again in a later response", async () => {
    const again = call("a", "Bash", {}, { id: "later" });
    const log = await session([
      user("Go"),
      call("a"),
      call("a"),
      result("a"),
      again,
      result("a", {}, { is_error: true }),
    ]);
    expect(log.totals()).toMatchObject({ toolCalls: 2, failedToolCalls: 1 });
  });

  test("a tool's error is quoted without its tags", async () => {
    const failure = result("a", {}, { is_error: true, content: "<tool_use_error>Read it first.</tool_use_error>" });
    const [{ message }] = await findingsOf(await session([user("Go"), call("a"), failure, answer("m")]));
    expect(message).toBe("Bash “ls” failed: “Read it first.”");
  });
});

describe("Codex", () => {
  const item = (payload: object) => ({ type: "response_item", payload });
  const event = (type: string, more = {}) => ({ type: "event_msg", payload: { type, ...more } });
  const prompt = (message: string) => event("user_message", { message });
  const run = (turn_id: string, ...lines: object[]) => [
    event("task_started", { turn_id }),
    ...lines,
    event("task_complete"),
  ];
  const CALL = item({ type: "function_call", name: "sh", call_id: "c", arguments: '{"cmd":"make"}' });
  const output = (output) => item({ type: "function_call_output", call_id: "c", output });
  const ANSWER = item({ type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] });
  const rollout = (lines: object[]) => {
    const all = [{ type: "session_meta", payload: { id: "t" } }, ...lines];
    return open(fileWith(jsonl(all.map((line, at) => ({ timestamp: atSecond(at), ...line })))));
  };

  test.each([
    [
      [output("Chunk ID: a1\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nno rule")],
      "Exit code 2 no rule",
    ],
    [[output('{"output":"no rule","metadata":{"exit_code":2}}')], "Exit code: 2 no rule"],
    [
      [
        output([
          { type: "input_text", text: "Script failed\nWall time 1 seconds\nOutput:\n" },
          { type: "input_text", text: "oops" },
        ]),
      ],
      "Script failed oops",
    ],
    [[output("apply_patch verification failed: no such line")], "apply_patch verification failed: no such line"],
    [[event("patch_apply_end", { call_id: "c", success: false, stderr: "rejected" }), output("rejected")], "rejected"],
    [[event("mcp_tool_call_end", { call_id: "c", result: { Err: "gone" } })], "gone"],
    [
      [event("mcp_tool_call_end", { call_id: "c", result: { Ok: { isError: true, content: [{ text: "bad" }] } } })],
      "bad",
    ],
    [[output("Process exited with code 0\nOutput:\nExit code: 1")], undefined],
    [[output("Process running with session ID 7\nOutput:\n")], undefined],
    [[output("3 failed jobs are listed below")], undefined],
  ])("the outcome %j is the error %s", async (lines, error) => {
    const findings = await findingsOf(await rollout(run("1", prompt("Go"), CALL, ...lines, ANSWER)));
    expect(findings.map(({ message }) => message)).toEqual(error ? [`sh “make” failed: “${error}”`] : []);
  });

  const usage = (input_tokens, cached_input_tokens = 0) => ({ input_tokens, cached_input_tokens, output_tokens: 1 });
  const tokens = (total_token_usage, last_token_usage?) =>
    event("token_count", { info: { total_token_usage, last_token_usage } });

  test.each([
    ["a total that is no number", [tokens(usage(100)), ANSWER, tokens(usage("many")), ANSWER, tokens(usage(300))], 300],
    [
      "a cached total that is no number",
      [tokens(usage(100, 50)), ANSWER, tokens(usage(200, null)), ANSWER, tokens(usage(300, 50))],
      250,
    ],
    [
      "a damaged repeat",
      [tokens(usage(100), usage(100)), tokens(usage("many"), usage(100)), tokens(usage(100), usage(100))],
      100,
    ],
    ["a repeat with no totals", [tokens(null, usage(100)), tokens(null, usage(100))], 100],
    ["two like responses with no totals", [tokens(null, usage(100)), ANSWER, tokens(null, usage(100))], 200],
  ])("tokens count once despite %s", async (_name, lines, input) => {
    expect((await rollout(run("1", prompt("Go"), ANSWER, ...lines))).totals().tokens.input).toBe(input);
  });

  test("a rollout opens with its sub-agents' own sub-agents, whichever file comes first", async () => {
    const folder = scratchFolder();
    const thread = (id: string, parent_thread_id?: string) =>
      plant(
        join(folder, `rollout-${id}.jsonl`),
        jsonl([{ type: "session_meta", payload: { id, parent_thread_id } }, ...run(id, prompt("Go"), ANSWER)]),
      );
    const paths = [thread("a"), thread("b", "a"), thread("c", "b")];
    const early = thread("e", "d");
    thread("other", "elsewhere");
    const { source } = await open(paths[0]);
    expect(source.store.paths).toEqual(paths);
    const late = thread("d", "c");
    await source.refresh();
    expect(source.store.paths).toEqual([...paths, late, early]);
  });

  test("a sub-agent is found in a later day's folder, also one that is made while following", async () => {
    const sessions = scratchFolder();
    const thread = (day: string, id: string, parent_thread_id?: string) =>
      plant(
        join(sessions, day, `rollout-${id}.jsonl`),
        jsonl([{ type: "session_meta", payload: { id, parent_thread_id } }, ...run(id, prompt("Go"), ANSWER)]),
      );
    const paths = [thread("2025/12/31", "a"), thread("2026/01/01", "b", "a")];
    thread("2026/01/01", "other", "elsewhere");
    const { source } = await open(paths[0]);
    expect(source.store.paths).toEqual(paths);
    const late = thread("2026/02/03", "c", "b");
    await source.refresh();
    expect(source.store.paths).toEqual([...paths, late]);
  });

  test("sub-agents that were started together, or by a sub-agent, each find their call", async () => {
    const folder = scratchFolder();
    const spawn = (task: string) => [
      item({ type: "function_call", name: "spawn_agent", call_id: task, arguments: JSON.stringify({ task }) }),
      item({ type: "function_call_output", call_id: task, output: "started" }),
    ];
    const threads = [
      ["a", undefined, ["b", "c"]],
      ["b", "a", ["d"]],
      ["c", "a", []],
      ["d", "b", []],
    ] as const;
    for (const [second, [id, parent_thread_id, tasks]] of threads.entries()) {
      const header = { type: "session_meta", payload: { id, parent_thread_id } };
      const lines = [header, ...run(`run-${id}`, prompt(id), ...tasks.flatMap(spawn))];
      plant(
        join(folder, `rollout-${id}.jsonl`),
        jsonl(lines.map((line) => ({ timestamp: atSecond(second), ...line }))),
      );
    }
    expect((await open(folder)).tree("a").filter((line) => /spawn|Sub-agent/.test(line))).toEqual([
      "      spawn_agent b",
      "        Sub-agent b [inferred]",
      "            spawn_agent d",
      "              Sub-agent d [inferred]",
      "      spawn_agent c",
      "        Sub-agent c [inferred]",
    ]);
  });

  test("a run holds several prompts or none, and a rollback abandons turns", async () => {
    const log = await rollout([
      ...run("1", prompt("One"), CALL, prompt("Two"), output("ok"), ANSWER),
      ...run("2", { type: "compacted", payload: { message: "", replacement_history: [prompt("One").payload] } }),
      event("thread_rolled_back", { num_turns: 1 }),
      ...run("3", prompt("Three"), ANSWER),
    ]);
    expect(log.tree("t").filter((line) => /Turn|\[/.test(line))).toEqual([
      "  Turn 1 One [steered]",
      "  Turn 2 Two [abandoned]",
      "  Turn 3 Three",
    ]);
    expect(await findingsOf(log)).toEqual([]);
  });
});

test("pi's last entry decides which branch is live, though it is no prompt", async () => {
  const prompt = (id: string, parentId: string | null) => ({
    type: "message",
    id,
    parentId,
    message: { role: "user", content: id },
  });
  const header = { type: "session", version: 3, id: "s", timestamp: atSecond(0), cwd: "/" };
  const summary = { type: "branch_summary", id: "c", parentId: "a", summary: "Tried b." };
  const log = await open(fileWith(jsonl([header, prompt("a", null), prompt("b", "a"), summary])));
  expect(log.tree("s").filter((line) => line.includes("abandoned"))).toEqual([expect.stringContaining("Turn 2 b")]);
});

test("ATIF's flag for failure may stand on a call, or on a step with one call", async () => {
  const step = (step_id: number, extra: object, ...extras: object[]) => ({
    step_id,
    source: "agent",
    message: "",
    extra,
    tool_calls: extras.map((extra, at) => ({ tool_call_id: `c${at}`, function_name: "f", arguments: {}, extra })),
    observation: { results: extras.map((_, at) => ({ source_call_id: `c${at}`, content: "no" })) },
  });
  const flag = { tool_result_is_error: true };
  const steps = [step(1, flag, {}), step(2, {}, {}, { is_error: true }), step(3, flag, {}, {})];
  const log = await open(fileWith(JSON.stringify({ schema_version: "1.4", agent: { name: "a" }, steps })));
  expect(log.totals()).toMatchObject({ toolCalls: 5, failedToolCalls: 2 });
});

describe("OTLP", () => {
  const span = (spanId: string, parentSpanId: string, attributes: object, more = {}) => ({
    traceId: "ab",
    spanId,
    parentSpanId,
    name: spanId,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { stringValue: null, intValue: value } : { stringValue: value },
    })),
    ...more,
  });
  const traceOf = (...spans: object[]) => open(fileWith(jsonl([{ resourceSpans: [{ scopeSpans: [{ spans }] }] }])));
  const CHAT = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt" };

  test("keys that were copied onto an HTTP span make no model call of it", async () => {
    const log = await traceOf(span("a1", "", CHAT), span("b1", "a1", { ...CHAT, "http.request.method": "POST" }));
    expect(log.tree("ab").slice(2)).toEqual(["    gpt", "      b1"]);
  });

  test("two reports of one response count once, and input below its cache figure is kept", async () => {
    const used = {
      ...CHAT,
      "gen_ai.response.id": "r",
      "gen_ai.usage.input_tokens": 5,
      "gen_ai.usage.cache_read_input_tokens": 90,
    };
    const log = await traceOf(span("a1", "", used), span("b1", "", used));
    expect(log.totals().tokens).toMatchObject({ input: 5, cacheRead: 90 });
  });

  test("ids match in either case and in either alphabet of base64", async () => {
    const log = await traceOf(
      span("FBFFFFFFFFFFFFFF", "", {}),
      span("b1", "+/////////8=", {}),
      span("c1", "-_________8=", {}),
    );
    expect(log.tree("ab").slice(2)).toEqual(["    b1", "    c1"]);
  });

  test("a severity may be written as text", async () => {
    const logRecords = [{ severityNumber: "17" }, { severityNumber: "SEVERITY_NUMBER_WARN" }];
    const log = await open(fileWith(jsonl([{ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }])));
    expect(log.totals().levels).toMatchObject({ error: 1, warn: 1 });
  });

  test("numbered messages sort as numbers, and cut JSON is shown as it is", async () => {
    const said = (at: number) => ({
      [`gen_ai.prompt.${at}.role`]: "user",
      [`gen_ai.prompt.${at}.content`]: `No. ${at}`,
    });
    const log = await traceOf(
      span("a1", "", { ...CHAT, ...said(10), ...said(9), "gen_ai.output.messages": '[{"role":' }),
    );
    expect(log.tree("ab").slice(1)).toEqual(["  Turn 1 No. 10", '    gpt [{"role":']);
  });
});

describe("the gist of a long error", () => {
  const NOISE = "> building one more of the packages, 0 failed\n".repeat(400);
  test.each([
    [`${NOISE}a.ts(2,2): error TS2739: no name\n`, "… a.ts(2,2): error TS2739: no name"],
    [`Traceback (most recent call last):\n${NOISE}KeyError: 'id'`, "… KeyError: 'id'"],
    [`Exit code 1\n${NOISE}one\ntwo\nthree`, "… one\ntwo\nthree"],
    [`one\ntwo\nthree\n${NOISE}`, "one\ntwo\nthree"],
  ])("is where it says what went wrong (%#)", (output, gist) => expect(gistOf(output)).toBe(gist));
});
