import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../support/engine.ts";
import { REFERENCE } from "../support/generator.ts";

const SAMPLES = join(REFERENCE, "samples");
const ANSWERS = /^\| `(\S+)` \|.*\| (\d+) \| (\d+) \| (\d+) \| (\d+) \| (\d+) \/ (\d+) \/ (\d+) \/ (\d+) \|/gm;
const WHOLE_SESSION =
  /as one session: (\d+) records, (\d+) user turns?, (\d+) tool calls, tokens (\d+) \/ (\d+) \/ (\d+) \/ (\d+)/;

test.skipIf(!existsSync(SAMPLES)).each(["claude-code", "codex", "pi", "atif", "otlp"])(
  "the real %s samples give the answers in their README",
  async (format) => {
    const readme = readFileSync(join(SAMPLES, format, "README.md"), "utf8");
    const rows = [...readme.matchAll(ANSWERS)];
    expect(rows.length).toBeGreaterThan(4);
    for (const [, file, ...own] of rows) {
      const path = join(SAMPLES, format, file);
      const hasSubagents = existsSync(path.replace(/\.jsonl$/, "/subagents")) && path.endsWith(".jsonl");
      const figures = (hasSubagents ? WHOLE_SESSION.exec(readme).slice(1).toSpliced(3, 0, own[3]) : own).map(Number);
      const tokens = figures.slice(4).map((count, _, all) => (all.some(Boolean) ? count : null));
      const log = await open(path);
      const { records, userTurns, toolCalls, failedToolCalls, unparsed, tokens: ours } = log.totals();
      expect([
        file,
        log.reader().format.id,
        unparsed,
        records,
        userTurns,
        toolCalls,
        failedToolCalls,
        ...Object.values(ours),
      ]).toEqual([file, format, 0, ...figures.slice(0, 4), ...tokens]);
    }
  },
);
