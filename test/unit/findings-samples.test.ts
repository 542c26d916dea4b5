import { appendFileSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../shared/formats/index.ts";
import { rulesFor } from "../../shared/rules/index.ts";
import { fileWith, jsonOf, open, textOf } from "../support/engine.ts";
import { alarms, findingsAt, findingsOf, linesByRule } from "../support/findings.ts";
import { copyOf, fixture, ROOT } from "../support/scratch.ts";

const CHATTY = jsonOf("chatty/expected.json");
const SEVERITY_OF = Object.fromEntries(
  Object.entries({
    error: "overlap stall panic dropped_append tool_failed_no_message silent_tool_failure",
    warn: "text_before_regressed stale_epoch low_cache_hit_rate tool_error tool_left_running approval_left_pending",
    notice: "whitespace_jump reflow browser_dump",
  }).flatMap(([severity, rules]) => rules.split(" ").map((rule) => [rule, severity])),
);

describe("Chatty", () => {
  test.each(Object.entries<{ faults }>(CHATTY.logs))(
    "%s has each fault at its line, and no other alarm",
    async (name, { faults }) => {
      const findings = await findingsAt(fixture(`chatty/${name}`));
      for (const { kind, line, repeat_lines = [] } of faults) {
        const finding = findings.find(({ rule, lines }) => rule === kind && lines.includes(line));
        expect(finding?.severity, `${kind} at ${line}`).toBe(SEVERITY_OF[kind]);
        expect(finding.lines).toEqual(expect.arrayContaining(repeat_lines));
      }
      // The panic also cuts off the call that was running.
      const listed = findings.filter(
        ({ rule }) => rule !== "tool_left_running" || !faults.some(({ kind }) => kind === "panic"),
      );
      for (const { rule, lines } of listed.filter(
        (finding) => finding.severity !== "notice" || finding.rule in SEVERITY_OF,
      ))
        expect(faults).toContainEqual(expect.objectContaining({ kind: rule, line: lines[0] }));
    },
  );

  test.each(["conversations.db", "conversations-v1.db"])(
    "%s has each fault at its item, and no other alarm",
    async (name) => {
      const findings = await findingsAt(copyOf(`chatty/db/${name}`));
      const found = alarms(findings).flatMap(({ rule, severity, evidence, count }) =>
        rule === "low_cache_hit_rate"
          ? Array(count).fill([severity, rule, evidence[0].conversation].join())
          : evidence.map(({ conversation, ref, item }) => [severity, rule, conversation, ref.offset, item].join()),
      );
      const expected = CHATTY.databases[`db/${name}`].conversations.flatMap(({ id, findings: own }) =>
        own
          .filter(({ kind }) => ["warn", "error"].includes(SEVERITY_OF[kind]))
          .map(({ kind, history_index, item_index }) =>
            [SEVERITY_OF[kind], kind, id, ...(history_index === undefined ? [] : [history_index, item_index])].join(),
          ),
      );
      expect(found.sort()).toEqual(expected.sort());
    },
  );
});

test("tallow's faults are each at their line", async () => {
  const findings = await findingsAt(fixture("tallow/faults.log"));
  const at = (severity: string) => linesByRule(findings.filter((finding) => finding.severity === severity));
  expect(at("error")).toEqual({ crash: [95, 106, 117], subagent_exit: [79] });
  expect(at("warn")).toEqual({
    tool_error: [6, 10, 73],
    retry_loop: [13, 14, 17, 18, 21, 22, 25, 26, 29, 30],
    slow_tool: [34],
    leaked_secret: [44, 48],
    tool_left_running: [94],
  });
  expect(at("notice")).toMatchObject({
    blocked_call: [41],
    uncounted_call: [56],
    no_result_yet: [126],
    result_without_call: [128],
  });
  expect(JSON.stringify(findings)).not.toMatch(/EXAMPLE-(?:0000|3333)/);
});

test.each(["tallow/healthy.log", "chatty/logs/desktop-healthy.log"])("%s raises no alarm", async (name) => {
  expect(alarms(await findingsAt(fixture(name)))).toEqual([]);
});

describe("Avocado", () => {
  const failures = (findings) =>
    findings.filter(({ rule }) => ["request_failed", "planning_exhausted", "repair_failed"].includes(rule));

  test("telemetry has its 17 failed requests by prompt, one warning, and the notices", async () => {
    const findings = await findingsAt(fixture("avocado/chat-telemetry.ndjson"));
    const rows = textOf("avocado/chat-telemetry.ndjson")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const errors = findings.filter(({ severity }) => severity === "error");
    expect(errors).toEqual(failures(findings));
    expect(errors.reduce((sum, { count }) => sum + count, 0)).toBe(17);
    const hashes = errors.flatMap(({ lines }) => [...new Set(lines.map((line) => rows[line - 1].promptHash))]);
    expect(new Set(hashes).size).toBe(errors.length);
    expect(hashes).toHaveLength(errors.length);
    expect(findings.filter(({ severity }) => severity === "warn")).toMatchObject([{ rule: "tool_error", count: 1 }]);
    const lines = linesByRule(findings);
    expect(lines.clarification_merged).toEqual([22, 48, 70, 203, 482]);
    expect(lines.no_effective_change).toEqual(
      rows.flatMap(({ outcome }, at) => (outcome === "no_effective_change" ? [at + 1] : [])),
    );
    expect(Object.keys(lines)).toEqual(expect.arrayContaining(["request_without_end", "repair_worked", "no_fallback"]));
  });

  test("a merged prompt is found though grep has coloured a part of its joint", async () => {
    const coloured = textOf("avocado/chat-telemetry.ndjson").replaceAll("rificat", "\x1b[01;31mrificat\x1b[m");
    expect(linesByRule(await findingsAt(fileWith(coloured))).clarification_merged).toEqual([22, 48, 70, 203, 482]);
  });

  test("the server log has the same requests, and what only it records", async () => {
    const findings = await findingsAt(fixture("avocado/server.log"));
    expect(failures(findings).reduce((sum, { count }) => sum + count, 0)).toBe(17);
    expect(linesByRule(alarms(findings))).toMatchObject({
      provider_error: [633],
      prop_stripped: [272, 273, 554, 746],
      provider_stream_error: [910],
    });
    const at = (line: number) => findings.find(({ lines }) => lines.includes(line));
    expect(at(272).next).toContain("visual");
    expect(at(746).next).toContain("built-in");
  });
});

test.each([
  "tallow/faults.log",
  "tallow/interleaved.log",
  "chatty/logs/desktop-faults.log",
  "avocado/chat-telemetry.ndjson",
])("following %s gives the findings of opening it afterwards", async (name) => {
  const bytes = readFileSync(fixture(name));
  const cuts = fc.array(fc.integer({ min: 1, max: bytes.length }), { minLength: 1, maxLength: 4 });
  const plain = (findings) => findings.map(({ evidence: _evidence, ...finding }) => finding);
  const property = fc.asyncProperty(cuts, async (ends) => {
    const path = fileWith("");
    const followed = await open(path);
    let written = 0;
    for (const end of [...ends.sort((a, b) => a - b), bytes.length]) {
      appendFileSync(path, bytes.subarray(written, end));
      written = end;
      await followed.source.refresh();
      expect(plain(await findingsOf(followed))).toEqual(plain(await findingsAt(path)));
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 4 });
});

test("the manual lists every rule with its severity", () => {
  const manual = readFileSync(`${ROOT}/docs/findings.md`, "utf8");
  for (const { id, severity } of FORMATS.flatMap(rulesFor))
    expect(manual).toMatch(new RegExp(`\\| \`${id}\` +\\| ${severity} `));
});
