import { describe, expect, test } from "vitest";
import { turnscope } from "../support/cli.ts";
import { fileWith } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { copyOf, fixture } from "../support/scratch.ts";

const FAULTS = fixture("tallow/faults.log");
const HEALTHY = fixture("tallow/healthy.log");
const json = (...args: string[]) => JSON.parse(turnscope([...args, "--json"]).stdout);

describe("doctor", () => {
  test("gives evidence by line in a log, and by stored index in a database", () => {
    const database = copyOf("chatty/db/conversations.db");
    const findings = json("doctor", FAULTS, database);
    expect(findings.find(({ rule }) => rule === "subagent_exit")).toMatchObject({
      severity: "error",
      message: expect.stringContaining("exited with code 1"),
      next: expect.any(String),
      count: 1,
      evidence: [{ source: FAULTS, line: 79 }],
    });
    expect(findings.find(({ rule }) => rule === "silent_tool_failure").evidence).toEqual([
      { source: database, conversation: expect.any(String), message: 3, item: 0 },
    ]);
  });

  test("fails only when asked to, and only on what is that grave", () => {
    const warning = fileWith("2026-03-01 12:00:00 INFO DB_PASSWORD=hunter22\n");
    const codes = [
      [FAULTS],
      [FAULTS, "--fail-on", "error"],
      [HEALTHY, "--fail-on", "warn"],
      [warning, "--fail-on", "error"],
      [warning, "--fail-on", "warn"],
      [warning, "--fail-on", "loud"],
    ];
    expect(codes.map((args) => turnscope(["doctor", ...args]).status)).toEqual([0, 1, 0, 0, 1, 2]);
  });

  test("says what happened, where, and what to check", () => {
    const { stdout } = turnscope(["doctor", FAULTS]);
    expect(stdout).toMatch(
      /warn {4}Retry loop retry_loop\n +bash “.\/flaky.sh checkout” was called 5 times.*\n +At line 13, 14, .*\n +Next: /,
    );
  });
});

describe("compare", () => {
  const request = (id: string, session: string, promptHash: string, outcome: string) =>
    ["received", "result"]
      .map(
        (phase) =>
          `${JSON.stringify({ id, at: "2026-03-01T12:00:00.000Z", phase, session, promptHash, promptExcerpt: `do ${promptHash}`, outcome: phase === "result" ? outcome : undefined })}\n`,
      )
      .join("");
  const FAILED = "guardrail_failure";
  const log = fileWith(
    Object.entries({
      old: { a: FAILED, b: "applied", c: FAILED, d: FAILED },
      new: { a: "applied", b: FAILED, c: FAILED, e: "applied" },
    })
      .flatMap(([session, outcomes]) =>
        Object.entries(outcomes).map(([hash, outcome]) => request(session + hash, session, hash, outcome)),
      )
      .join(""),
  );

  test("two sessions: what is gone, new and unchanged, and which prompts are proven fixed", () => {
    const { before, after, findings, prompts, order } = json("compare", `${log}#old`, `${log}#new`);
    const prompted = (changes) => changes.map(({ message }) => /do (\w)/.exec(message)[1]);
    expect([before.failureRate, after.failureRate]).toEqual([0.75, 0.5]);
    expect([findings.gone, findings.new, findings.unchanged].map(prompted)).toEqual([["a", "d"], ["b"], ["c"]]);
    expect(prompts).toMatchObject({ fixed: [{ promptHash: "a" }], regressed: [{ promptHash: "b" }] });
    const side = (left: string) => order.filter((part) => part.side !== left).flatMap(({ events }) => events);
    expect(side("after").slice(0, 2)).toEqual(["received", `result (${FAILED})`]);
    expect(side("before").slice(0, 2)).toEqual(["received", "result (applied)"]);
  });

  test("a fixed prompt with no text is named as such", () => {
    const [before, after] = [FAILED, "applied"].map((outcome) =>
      fileWith(request("r", "s", "a", outcome).replaceAll("do a", "")),
    );
    expect(turnscope(["compare", before, after]).stdout).toContain("a · (an empty message)");
  });

  test("a failure that became a retry loop is not gone", () => {
    const call =
      tallow("tool/call", { toolCallId: "t", name: "bash", args: {} }) +
      tallow("tool/result", { toolCallId: "t", name: "bash", ok: false });
    const [once, thrice] = [1, 3].map((times) => fileWith(tallowSession("s", "Go") + call.repeat(times)));
    expect(json("compare", once, thrice).findings).toMatchObject({ gone: [], new: [{ rule: "retry_loop" }] });
  });

  test("two sources, in words", () => {
    const { stdout } = turnscope(["compare", FAULTS, HEALTHY]);
    expect(stdout).toMatch(/Tool calls +21, 8 failed +\d+, 0 failed/);
    expect(stdout).toMatch(/Findings gone: \d+\n {2}error +1 → 0/);
    expect(turnscope(["compare", `${FAULTS}#nobody`, HEALTHY])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no conversation "nobody"'),
    });
  });
});
