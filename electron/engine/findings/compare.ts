import type { Comparison, FindingChange, PromptChange, SideFigures, ToolFigures } from "../../../shared/findings.ts";
import { diffOrders } from "../../../shared/insights/order-diff.ts";
import type { PromptTally } from "../../../shared/insights/review.ts";
import type { StepTest } from "../../../shared/insights/scope.ts";
import { toolTimings } from "../../../shared/insights/tool-timings.ts";
import { turnMetrics, turnsOf } from "../../../shared/insights/turns.ts";
import type { StepIndex } from "../../../shared/model/tables.ts";
import { sumUsage } from "../../../shared/model/totals.ts";
import { mapEach, type Work } from "../../../shared/model/work.ts";
import { markOf, verdictOf } from "../pages/findings.ts";
import type { Reader } from "../pages/reader.ts";
import type { Diagnosis, Finding } from "./diagnosis.ts";
import { eventOrder } from "./event-order.ts";

/** One side of a comparison. With no root, it is the whole source. */
export interface Examined {
  reader: Reader;
  diagnosis: Diagnosis;
  root?: StepIndex;
}

function testOf({ reader, root }: Examined): StepTest {
  const { steps } = reader.index;
  return (step) => root === undefined || steps.conversation[step] === root;
}

/** By what the fault is, wherever in the side it occurs. */
function faultsOf(side: Examined): Map<string, Finding> {
  const isIn = testOf(side);
  const faults = new Map<string, Finding>();
  for (const { rule, occurrences } of side.diagnosis.findings) {
    const own = occurrences.filter(({ row, step = side.reader.index.events.step[row] }) => isIn(step));
    const name = `${rule.id} ${occurrences[0].key ?? ""}`;
    const fault = faults.get(name) ?? { rule, occurrences: [] };
    for (const occurrence of own) fault.occurrences.push(occurrence);
    if (own.length > 0) faults.set(name, fault);
  }
  return faults;
}

/** A key begins with its subject: the tool, or the prompt. */
function subjectOf({ occurrences: [{ key }] }: Finding): string {
  return String(key).split(" ")[0];
}

function* compareFindings(before: Examined, after: Examined): Work<Comparison["findings"]> {
  const [earlier, later] = [faultsOf(before), faultsOf(after)];
  const changes = ({ reader }: Examined, faults: Map<string, Finding>): Work<FindingChange[]> =>
    mapEach(faults, ([name, finding]) => ({
      rule: finding.rule.id,
      ...markOf(finding),
      message: verdictOf(reader, finding).message,
      before: earlier.get(name)?.occurrences.length ?? 0,
      after: later.get(name)?.occurrences.length ?? 0,
    }));
  const present = yield* changes(after, later);
  // A failure that has become a retry loop is not gone.
  const absorbed = new Set(
    [...later.values()].flatMap((fault) => fault.rule.replaces?.map((rule) => `${rule} ${subjectOf(fault)}`) ?? []),
  );
  const isGone = ([name, fault]: [string, Finding]): boolean =>
    !later.has(name) && !absorbed.has(`${fault.rule.id} ${subjectOf(fault)}`);
  return {
    gone: yield* changes(before, new Map([...earlier].filter(isGone))),
    new: present.filter((change) => change.before === 0),
    unchanged: present.filter((change) => change.before > 0),
  };
}

function* figuresOf(side: Examined): Work<{ figures: SideFigures; tools: Map<string, ToolFigures> }> {
  const { index } = side.reader;
  const isIn = testOf(side);
  const { turns, failed, p50Ms, p95Ms } = yield* turnMetrics(index.steps, yield* turnsOf(index, isIn));
  const tools = yield* toolTimings(side.reader, isIn);
  const used = [...Array(index.usage.length).keys()].filter((entry) => isIn(index.usage.step[entry]));
  return {
    figures: {
      userTurns: turns,
      failedTurns: failed,
      failureRate: turns === 0 ? null : Number((failed / turns).toFixed(4)),
      toolCalls: tools.reduce((sum, tool) => sum + tool.calls, 0),
      failedToolCalls: tools.reduce((sum, tool) => sum + tool.failed, 0),
      turnP50Ms: p50Ms,
      turnP95Ms: p95Ms,
      cacheHitRate: sumUsage(index.usage, used).cacheHitRate,
    },
    tools: new Map(
      tools.map((tool) => [
        tool.name,
        { calls: tool.calls, failed: tool.failed, p50Ms: tool.p50Ms, p95Ms: tool.p95Ms },
      ]),
    ),
  };
}

function* promptsOf(side: Examined): Work<PromptTally[]> {
  const { everyPrompt } = side.reader.format.insights ?? {};
  return everyPrompt ? yield* everyPrompt(side.reader, testOf(side)) : [];
}

/** A prompt is fixed if it failed before, and was asked again and never failed. One not asked again proves nothing. */
function* comparePrompts(before: Examined, after: Examined): Work<Comparison["prompts"]> {
  const [earlier, later] = [yield* promptsOf(before), yield* promptsOf(after)];
  const cured = (from: PromptTally[], to: PromptTally[]): Work<PromptChange[]> => {
    const sound = new Set(to.filter(({ failures }) => failures === 0).map(({ key }) => key));
    return mapEach(
      from.filter(({ key, failures }) => failures > 0 && sound.has(key)),
      (prompt) => prompt.describe(),
    );
  };
  return { fixed: yield* cured(earlier, later), regressed: yield* cured(later, earlier) };
}

export function* compareSides(before: Examined, after: Examined): Work<Comparison> {
  const [earlier, later] = [yield* figuresOf(before), yield* figuresOf(after)];
  const firstOrder = yield* eventOrder(before.reader, testOf(before));
  const secondOrder = firstOrder && (yield* eventOrder(after.reader, testOf(after)));
  return {
    before: earlier.figures,
    after: later.figures,
    findings: yield* compareFindings(before, after),
    tools: [...new Set([...earlier.tools.keys(), ...later.tools.keys()])].map((name) => ({
      name,
      before: earlier.tools.get(name) ?? null,
      after: later.tools.get(name) ?? null,
    })),
    prompts: yield* comparePrompts(before, after),
    order: firstOrder && secondOrder ? diffOrders(firstOrder, secondOrder) : null,
  };
}
