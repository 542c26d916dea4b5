import { expect, test } from "vitest";
import { turnscope } from "../support/cli.ts";
import { fileWith, jsonOf } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";
import { fixture } from "../support/scratch.ts";

const FAULTS = fixture("tallow/faults.log");
const TELEMETRY = fixture("avocado/chat-telemetry.ndjson");

test("tools gives the documented keys, and obeys a query", () => {
  const [bash] = turnscope(["tools", FAULTS, "--json"]).json();
  expect(Object.keys(bash).sort()).toEqual(
    "name calls timed failed unfinished totalMs minMs avgMs p50Ms p95Ms maxMs".split(" ").sort(),
  );
  expect(turnscope(["tools", FAULTS, "duration>30s", "--json"]).json()).toMatchObject([
    { name: "bash", calls: 1, p50Ms: 31012 },
  ]);
  const { stdout } = turnscope(["tools", FAULTS, "-tool:bash"]);
  expect(stdout).toMatch(/^TOOL +CALLS +FAILED +UNFINISHED +TOTAL +P50 +P95 +MAX\n/);
  expect(stdout).not.toContain("bash");
});

test("errors has tallow's groups, with first and last the right way round", () => {
  const clusters = turnscope(["errors", FAULTS, "cat:error", "--json"]).json();
  expect(clusters).toEqual(
    jsonOf("tallow/expected.json")["faults.log"].errorGroups.map(({ message, count, firstSeen, lastSeen }) => ({
      message,
      count,
      firstSeen: lastSeen,
      lastSeen: firstSeen,
      lines: Array(count).fill(expect.any(Number)),
    })),
  );
});

test("errors and tool names are masked, and cannot write to the terminal", () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const text = `\u001b]0;title\u0007 \u009b2J ${secret}`;
  const path = fileWith(
    tallowSession("s", "Go") +
      tallow("tool/call", { toolCallId: "a", name: text }) +
      tallow("error/uncaught_exception", { message: text }),
  );
  for (const command of ["errors", "tools"]) {
    expect(turnscope([command, path]).stdout).toContain("[hidden]");
    expect(turnscope([command, path, "--json"]).stdout).not.toContain(secret);
    const { stdout } = turnscope([command, path, "--show-secrets"]);
    expect(stdout).toContain(secret);
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});

test("review counts requests, for all sessions or one", () => {
  expect(turnscope(["review", TELEMETRY, "--json"]).json()).toEqual({
    requests: 70,
    appliedCount: 26,
    failedCount: 17,
    failureRate: 0.2429,
    failureByOutcome: expect.objectContaining({ guardrail_failure: 8 }),
    failureByReasonCategory: expect.objectContaining({ not_found: 7 }),
    topFailedPrompts: expect.any(Array),
    recommendations: expect.any(Array),
  });
  expect(turnscope(["review", TELEMETRY, "--session", "dev", "--json"]).json().appliedCount).toBe(
    jsonOf("avocado/oracle/full-review-dev.json").response.appliedCount,
  );
  expect(turnscope(["review", TELEMETRY]).stdout).toMatch(/24\.3% of requests\n.* 3\.2% of rows/);
});

test.each([
  [["review", FAULTS], "a review needs Avocado telemetry"],
  [["tools", FAULTS, "(a"], "the query is faulty"],
  [["errors", FAULTS, "--jsno"], "unknown option"],
])("%j is refused in one line", (args, said) => {
  const { status, stderr } = turnscope(args);
  expect(status).toBe(2);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(said)]);
});
