import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { engine, jsonOf, open } from "../support/engine.ts";
import { copyOf, fixture } from "../support/scratch.ts";

const KINDS = {
  ToolCall: ["tool", "subagent"],
  Thinking: ["thinking"],
  ApprovalPrompt: ["approval"],
  ClarificationPrompt: ["clarification"],
};

describe.each(Object.entries(jsonOf("chatty/expected.json").databases))("%s", (name, expected) => {
  test("has the recorded conversations, exchanges, trace items and overlay rows", async () => {
    const store = await open(join(copyOf("chatty"), name));
    const listed = store.session.conversations(store.id, 0, 100).items;
    expect(listed.map(({ id, title, userTurns }) => [id, title, userTurns])).toEqual(
      expected.conversations.map((one) => [one.id, one.title, one.exchange_count]),
    );
    expect(store.totals().records).toBe(expected.conversations.reduce((sum, { messages }) => sum + messages, 0));
    for (const [
      at,
      { trace_items_by_kind, trace_items_by_state, overlay_rows, exchange_count },
    ] of expected.conversations.entries()) {
      const { ref } = listed[at];
      const rows = store.session.stepRows(ref, [...store.session.trace(ref).steps]);
      const count = (kinds: string[]) => rows.filter(({ kind }) => kinds.includes(kind)).length;
      for (const [variant, kinds] of Object.entries(KINDS))
        expect(count(kinds)).toBe(trace_items_by_kind[variant] ?? 0);
      expect(count(["turn"])).toBe(exchange_count);
      expect(listed[at].failedToolCalls).toBe(trace_items_by_state["ToolCall.Error"] ?? 0);
      expect(store.session.overlay(ref, null, null).overlay.rows).toEqual(
        overlay_rows.map(({ history_index: _, ...row }, index) => ({ ...row, index, s: 0, m: 1 })),
      );
    }
  });
});

test("a closed database is left exactly as it was, with no side files", async () => {
  const path = copyOf("chatty/db/conversations.db");
  await (await open(path)).close();
  expect(readdirSync(dirname(path))).toEqual(["conversations.db"]);
  expect(readFileSync(path).equals(readFileSync(fixture("chatty/db/conversations.db")))).toBe(true);
});

test("the tree shows every state, and what a message carries", async () => {
  const store = await open(copyOf("chatty/db/conversations.db"));
  expect(store.tree("e57bae11").slice(1, 6)).toEqual([
    "  Exchange 1 Run the benchmark [interrupted]",
    "    User Run the benchmark",
    "    Assistant Starting the benchmark.",
    "      shell_execute cargo bench [never finished]",
    "      Approval cargo bench · pending [never finished]",
  ]);
  expect(store.tree("ca604e28").join("\n")).toMatch(/\[regenerated\] \[thumbs up\]\n.*rm -r \.cache \[refused\]/);
  expect(store.tree("2b4c0859").join("\n")).toMatch(/invoke_agent .*\[external service\]\n.*fetch .*\[internet\]/);
  expect(store.tree("f9903b72").at(-1)).toBe("  User Try again, as a list [no answer]");
  const { sections, usage } = store.session.step({ ...store.conversation("2b4c0859"), step: 0 });
  expect(sections.at(-1)).toMatchObject({
    title: "Tasks: Audit licences",
    facts: expect.arrayContaining([["blocked", "Check notices · No notice file"]]),
  });
  expect(usage).toMatchObject({
    input: 5260,
    cacheRead: 35_800,
    cacheWrite: 15_200,
    output: 480,
    costUsd: expect.closeTo(0.07899),
  });
});

function liveDatabase() {
  const app = chattyDatabase();
  onTestFinished(() => void app.database.close());
  return app;
}

test("an unknown trace item is shown, and a call with no trace comes from its tool messages", async () => {
  const app = liveDatabase();
  const call = {
    role: "assistant",
    content: [{ type: "toolcall", id: "x", function: { name: "fetch", arguments: { url: "u" } } }],
  };
  const result = {
    role: "user",
    content: [{ type: "toolresult", call: "x", content: [{ type: "text", text: "Error: no" }] }],
  };
  app.save(
    "a",
    [user("Hi"), call, result, assistant("Done")],
    [null, null, null, { items: [{ Handoff: { to: "b" } }] }],
  );
  expect((await open(app.path)).tree("a").slice(3)).toEqual([
    "    Assistant Done",
    '      Handoff {"to":"b"} [unknown item]',
    "      fetch u [failed]",
  ]);
});

test("a traced call with no id is still one call, and stored totals govern the tokens", async () => {
  const app = liveDatabase();
  const call = {
    role: "assistant",
    content: [{ type: "toolcall", id: "x", function: { name: "fetch", arguments: {} } }],
  };
  app.save(
    "a",
    [user("Hi"), call, assistant("Done")],
    [null, null, { items: [toolCall("fetch", {}, { id: undefined })] }],
  );
  const usage = {
    message_usages: [{ input_tokens: 5, output_tokens: 1 }],
    total_input_tokens: 500,
    total_output_tokens: 100,
  };
  app.database.prepare("UPDATE conversations SET token_usage = ?").run(JSON.stringify(usage));
  expect((await open(app.path)).totals()).toMatchObject({ toolCalls: 1, tokens: { input: 500, output: 100 } });
});

test("a damaged column spoils only its own conversation, and stays readable", async () => {
  const app = liveDatabase();
  app.save("good", [user("Hi"), assistant("Hello")]);
  app.save("bad", [user("Hey"), assistant("Yes")], '[null,{"items":[{"Tool');
  const store = await open(app.path);
  expect(store.totals()).toMatchObject({ records: 4, unparsed: 1, userTurns: 2 });
  expect(store.session.conversations(store.id, 0, 2).items.map(({ id, isDamaged }) => [id, isDamaged])).toEqual([
    ["bad", true],
    ["good", false],
  ]);
  expect(store.session.step({ ...store.conversation("bad"), step: 0 }).sections[0].text).toContain(
    "system_traces could not be read",
  );
  expect(store.session.event(store.rows().at(-1).ref).raw).toBe('[null,{"items":[{"Tool');
});

test("a WAL-mode database shows rows committed without a checkpoint, changed and deleted, and never holds up the writer", async () => {
  const app = liveDatabase();
  app.save("a", [user("One")]);
  const store = await open(app.path);
  store.source.follow();
  app.save("b", [user("Two")], [], 1_790_000_001);
  await expect.poll(store.summaries).toEqual(["One", "Two"]);
  app.save("a", [user("Uno")]);
  await expect.poll(store.summaries).toEqual(["Uno", "Two"]);
  app.database.exec("DELETE FROM conversations WHERE id = 'b'");
  await expect.poll(store.summaries).toEqual(["Uno"]);
  expect(app.database.pragma("wal_checkpoint(TRUNCATE)")).toMatchObject([{ busy: 0 }]);
  await store.close();
});

test("a database that was closed when opened is followed once its app starts", async () => {
  const first = chattyDatabase();
  first.save("a", [user("One")]);
  first.database.close();
  const store = await open(first.path);
  store.source.follow();
  const app = chattyDatabase(first.path);
  app.save("b", [user("Two")], [], 1_790_000_001);
  await expect.poll(store.summaries).toEqual(["One", "Two"]);
  await store.close();
  app.database.close();
});

test("a lock is explained and waited out", async () => {
  const app = liveDatabase();
  app.save("a", [user("One")]);
  app.database.pragma("journal_mode = DELETE");
  const store = await open(app.path);
  store.source.follow();
  app.database.exec("BEGIN EXCLUSIVE");
  app.save("b", [user("Two")], [], 1_790_000_001);
  await expect.poll(() => store.source.status.trouble).toContain("locked");
  app.database.exec("COMMIT");
  await expect.poll(() => store.source.status).toMatchObject({ events: 2, trouble: null });
  await store.close();
});

describe("a browser tool's dump", () => {
  const NAME = "console-73ab4876-7734-47c1-87fd-e805ec99108d.log";
  const DUMP = fixture(`chatty/workspace/.chatty/browser/${NAME}`);

  async function opened(tool: string, dump_path: string, prepare = (_folder: string) => {}) {
    const app = liveDatabase();
    prepare(dirname(app.path));
    app.save(
      "a",
      [user("Look"), assistant("Done")],
      [null, { items: [toolCall(tool, {}, { output: JSON.stringify({ dump_path }) })] }],
    );
    const store = await open(app.path);
    const paths: string[] = [];
    const listener = (path: string) => paths.push(path);
    engine.on("wantsOpened", listener);
    store.session.openLinkedFile({
      ...store.conversation("a"),
      step: store.session.trace(store.conversation("a")).steps.at(-1),
    });
    engine.off("wantsOpened", listener);
    return paths;
  }

  test("opens where it was written, or by its name beside the database", async () => {
    expect(await opened("browser_console", DUMP)).toEqual([DUMP]);
    expect(
      await opened("browser_console", `C:\\Users\\dev\\.chatty\\browser\\${NAME}`, (folder) =>
        cpSync(DUMP, join(folder, NAME)),
      ),
    ).toEqual([expect.stringContaining(NAME)]);
  });

  test("is the only kind of file that a record can open", async () => {
    expect(await opened("browser_console", fixture("tallow/faults.log"))).toEqual([]);
    expect(await opened("read_file", DUMP)).toEqual([]);
    expect(
      await opened("browser_console", NAME, (folder) => symlinkSync(fixture("tallow/faults.log"), join(folder, NAME))),
    ).toEqual([]);
  });
});
