import { known, type Role, STATUS_NAMES, StepFlag, StepKind } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { NO_STEP, type StepIndex } from "../../../shared/model/tables.ts";
import { sumUsage } from "../../../shared/model/totals.ts";
import type { Trace } from "../../../shared/model/trace.ts";
import type { MessageRow } from "../../../shared/protocol.ts";
import { clip } from "./clip.ts";
import type { Reader } from "./reader.ts";
import { usageUnder } from "./traces.ts";

const ROLES: [flag: number, role: Role][] = [
  [StepFlag.System, "system"],
  [StepFlag.User, "user"],
  [StepFlag.Assistant, "assistant"],
];

const ANY_ROLE = ROLES.reduce((flags, [flag]) => flags | flag, 0);

const TRACE_ITEM_KINDS: number[] = [
  StepKind.Thinking,
  StepKind.Tool,
  StepKind.Approval,
  StepKind.Clarification,
  StepKind.Subagent,
];

interface TranscriptEntry {
  step: StepIndex;
  role: Role;
}

export function transcriptOf(reader: Reader, root: StepIndex): TranscriptEntry[] {
  return reader.remember(`transcript ${root}`, () => {
    const { steps } = reader.index;
    const entries: TranscriptEntry[] = [];
    const { order, depths } = reader.trace(root);
    let callDepth = Number.POSITIVE_INFINITY;
    for (let position = 0; position < order.length; position++) {
      const step = order[position];
      // What a sub-agent says within a call is not said to the user.
      if (depths[position] > callDepth) continue;
      callDepth = steps.kind[step] === StepKind.Tool ? depths[position] : Number.POSITIVE_INFINITY;
      if (!(steps.flags[step] & ANY_ROLE) || steps.conversation[step] !== root) continue;
      for (const [flag, role] of ROLES) if (steps.flags[step] & flag) entries.push({ step, role });
    }
    return entries;
  });
}

export function messageRow(reader: Reader, root: StepIndex, { step, role }: TranscriptEntry): MessageRow {
  const { events, steps, usage } = reader.index;
  const trace = reader.trace(root);
  const view = new StepView(reader, step);
  const { text, bytes, remark } = reader.conversations.message(view, role);
  const isAnswer = role === "assistant";
  return {
    step: step - root,
    role,
    time: known(events.time[isAnswer ? view.lastRow : view.firstRow]),
    status: isAnswer || view.kind === StepKind.Message ? STATUS_NAMES[view.status] : "ok",
    text: clip({ text: text ?? null }).text,
    remark: remark ?? null,
    bytes: bytes ?? null,
    traceItems: isAnswer
      ? trace
          .childrenOf(step)
          .filter((child) => view.kind === StepKind.Message || TRACE_ITEM_KINDS.includes(steps.kind[child])).length
      : 0,
    durationMs: isAnswer ? view.durationMs : null,
    ...(isAnswer ? usageUnder(reader, trace, step) : sumUsage(usage, [])),
  };
}

/** A step is shown by the nearest message at or above it, or else by the first below it. */
export function messagePosition(reader: Reader, trace: Trace, step: StepIndex): number | null {
  const { steps } = reader.index;
  const transcript = transcriptOf(reader, trace.root);
  for (let above = step; above !== trace.root && above !== NO_STEP; above = steps.parent[above]) {
    const isIt = (entry: TranscriptEntry): boolean => entry.step === above;
    const position =
      above === step
        ? transcript.findIndex((entry) => isIt(entry) || steps.parent[entry.step] === step)
        : transcript.findLastIndex(isIt);
    if (position >= 0) return position;
  }
  return null;
}
