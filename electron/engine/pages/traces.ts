import { noteSection } from "../../../shared/model/detail.ts";
import {
  bad,
  good,
  muted,
  phrase,
  phraseText,
  sentence,
  strong,
  type Words,
  warn,
} from "../../../shared/model/phrase.ts";
import { known, STATUS_NAMES, STEP_KIND_NAMES, Status, StepFlag, StepKind } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { sumUsage, type UsageTotals } from "../../../shared/model/totals.ts";
import type { Trace } from "../../../shared/model/trace.ts";
import { atOnce, type Work } from "../../../shared/model/work.ts";
import type { Clipped, ConversationRef, StepDetail, StepRow, TraceShape } from "../../../shared/protocol.ts";
import { countsOf, lastActive, titleOf } from "./conversations.ts";
import { kindOf } from "./events.ts";
import { findingSections, markOf } from "./findings.ts";
import { estimateCosts } from "./prices.ts";
import type { Reader } from "./reader.ts";

/** What the steps of a conversation used, by the step that used it. */
function usageByStep(reader: Reader, root: StepIndex): Map<StepIndex, number[]> {
  return reader.remember(`usage ${root}`, () => {
    const { usage, steps } = reader.index;
    const entries: number[] = [];
    for (let entry = 0; entry < usage.length; entry++)
      if (steps.conversation[usage.step[entry]] === root) entries.push(entry);
    atOnce(estimateCosts(reader.index, entries));
    return Map.groupBy(entries, (entry) => usage.step[entry]);
  });
}

/** What a step and all below it used. */
export function usageUnder(reader: Reader, trace: Trace, step: StepIndex): UsageTotals {
  const byStep = usageByStep(reader, trace.root);
  const entries =
    step === trace.root ? [...byStep.values()] : [...trace.subtreeOf(step)].map((below) => byStep.get(below) ?? []);
  return sumUsage(reader.index.usage, entries.flat());
}

function durationOf(reader: Reader, step: StepIndex): number {
  const { kind, start, durationMs } = reader.index.steps;
  if (kind[step] !== StepKind.Conversation) return durationMs[step];
  const elapsed = lastActive(reader, step) - start[step];
  return elapsed >= 0 ? Math.round(elapsed * 1000) / 1000 : Number.NaN;
}

export function traceShape(reader: Reader, root: StepIndex, elsewhere: ConversationRef[]): TraceShape {
  const { steps } = reader.index;
  const trace = reader.trace(root);
  const { order, depths } = trace;
  const { userTurns, toolCalls, failedToolCalls } = countsOf(reader, root);
  const shape: TraceShape = {
    ref: { source: reader.source, conversation: steps.name[root] },
    totals: {
      userTurns,
      toolCalls,
      failedToolCalls,
      durationMs: known(durationOf(reader, root)),
      ...usageUnder(reader, trace, root),
    },
    elsewhere,
    isTimed: order.every((step) => steps.start[step] >= 0),
    steps: new Int32Array(order.length),
    depths,
    kinds: new Uint8Array(order.length),
    statuses: new Uint8Array(order.length),
    flags: new Uint16Array(order.length),
    starts: new Float64Array(order.length),
    durations: new Float64Array(order.length),
  };
  for (let at = 0; at < order.length; at++) {
    const step = order[at];
    shape.steps[at] = step - root;
    shape.kinds[at] = steps.kind[step];
    shape.statuses[at] = steps.status[step];
    shape.flags[at] = steps.flags[step];
    shape.starts[at] = steps.start[step];
    shape.durations[at] = durationOf(reader, step);
  }
  return shape;
}

/** Says in words how a step ended, so that colour is never the only sign. */
function outcomeBadge(step: StepView): Words | false {
  const ending = step.ending.replaceAll("_", " ");
  switch (step.status) {
    case Status.Failed:
      return bad(ending || "failed");
    case Status.Refused:
      return warn(ending || "refused");
    case Status.Unfinished:
      return warn(ending || (step.has(StepFlag.Open) ? "no end yet" : "never finished"));
    default:
      return ending !== "" && (ending === "damaged" ? bad : ending === "applied" ? good : muted)(ending);
  }
}

const MARKS = [
  {
    flag: StepFlag.Abandoned,
    badge: muted("abandoned"),
    note: "The user went back to before this. It is counted all the same.",
  },
  { flag: StepFlag.Orphan, badge: warn("parent missing"), note: "What it belongs to is not in the source." },
  { flag: StepFlag.Circular, badge: warn("circular parent"), note: "Its parent leads back to itself." },
  {
    flag: StepFlag.Inherited,
    badge: muted("seems inherited"),
    note: "It was written within moments of the fork, so it is probably the parent's. Open their folder to count it once.",
  },
];

export function stepRow(reader: Reader, trace: Trace, step: StepIndex): StepRow {
  const { steps } = reader.index;
  const view = new StepView(reader, step, trace.ordinalOf(step));
  const { nouns, label, linkedFile } = reader.conversations;
  const asConversation = (): ReturnType<typeof label> =>
    step === trace.root
      ? { name: titleOf(reader, step) }
      : {
          name: sentence(nouns.conversation),
          words: phrase(muted(titleOf(reader, step))),
        };
  const { name, words = [], badges = [] } = view.kind === StepKind.Conversation ? asConversation() : label(view);
  const linked = linkedFile?.(view);
  // All below an inferred step is inferred with it, and need not say so again.
  const isInferred =
    view.has(StepFlag.Inferred) &&
    step !== trace.root &&
    !(steps.flags[steps.parent[step]] & StepFlag.Inferred && steps.parent[step] !== trace.root);
  return {
    step: step - trace.root,
    kind: STEP_KIND_NAMES[view.kind],
    status: STATUS_NAMES[view.status],
    name,
    words,
    badges: [
      outcomeBadge(view),
      ...badges,
      linked !== undefined && strong(linked.noun),
      ...MARKS.map(({ flag, badge }) => view.has(flag) && badge),
      isInferred && muted("inferred"),
    ].filter((badge) => badge !== false),
    durationMs: known(durationOf(reader, step)),
    findings: reader.diagnosis?.atStep(step).map(markOf) ?? [],
  };
}

export function stepDetail(reader: Reader, trace: Trace, step: StepIndex): Omit<StepDetail, keyof Clipped> {
  const { events, steps } = reader.index;
  const view = new StepView(reader, step, trace.ordinalOf(step));
  const path: string[] = [];
  for (
    let above = steps.parent[step];
    step !== trace.root && above !== trace.root && above !== NO_STEP;
    above = steps.parent[above]
  ) {
    path.unshift(stepRow(reader, trace, above).name);
  }
  const rows = [...new Set([view.firstRow, view.lastRow])].filter(
    (row) => row < events.length && steps.conversation[events.step[row]] === steps.conversation[step],
  );
  const isInferred = view.has(StepFlag.Inferred) && step !== trace.root;
  return {
    row: stepRow(reader, trace, step),
    path,
    usageRemark: step === trace.root ? null : (reader.conversations.usageRemark ?? null),
    linkedFile: reader.conversations.linkedFile?.(view)?.name ?? null,
    start: known(steps.start[step]),
    usage: usageUnder(reader, trace, step),
    sections: [
      ...findingSections(reader, reader.diagnosis?.atStep(step)),
      ...noteSection(
        "Inferred",
        isInferred && "The log does not say where this belongs. It is placed by order and timing.",
      ),
      ...MARKS.flatMap(({ flag, badge, note }) => noteSection(sentence(badge.text), view.has(flag) && note)),
      ...reader.conversations.explain(view),
    ],
    events: rows.map((row) => ({ ref: reader.refOf(row), ...reader.lineOf(row), kind: kindOf(reader, row) })),
  };
}

export function* findSteps(reader: Reader, trace: Trace, text: string): Work<number[]> {
  const wanted = text.toLowerCase();
  const found: number[] = [];
  for (const member of trace.order.subarray(1)) {
    const { step, name, words, badges } = stepRow(reader, trace, member);
    if (`${name} ${phraseText([...words, ...badges])}`.toLowerCase().includes(wanted)) found.push(step);
    yield;
  }
  return found;
}
