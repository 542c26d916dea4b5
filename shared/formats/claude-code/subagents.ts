import type { EventIndex } from "../../model/event-index.ts";
import { StepFlag } from "../../model/step.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import type { ScannedRecord } from "../../scan/scanned-record.ts";
import { subagentThread, type Thread } from "../transcript/thread.ts";
import { F, saidIn } from "./fields.ts";

// A call and its sub-agent lie in different files, and either may be read first. The hash of the agent's id recalls
// the call, and this the sub-agent.
function keyOfSubagent(agent: number): number {
  return agent + 1;
}

/** Under the call that names it, or else the one that gave its prompt. Some, such as warm-up runs, have no call. */
export function startSubagent(session: StepIndex, record: ScannedRecord, index: EventIndex): Thread {
  const agent = record.number(F.agent);
  const prompt = saidIn(record);
  const named = index.recall(agent);
  const call = named || (prompt >= 0 ? index.recall(prompt) : NO_STEP);
  const isAlone = index.steps.firstRow[session] === record.row;
  const doubt = isAlone ? StepFlag.Orphan : StepFlag.Inferred;
  const thread = subagentThread(index, call || session, record.row, StepFlag.User | (named === NO_STEP ? doubt : 0));
  index.remember(keyOfSubagent(agent), thread.home);
  return thread;
}

/** A result, or news of a call's progress, says which sub-agent the call started. */
export function linkSubagent(call: StepIndex, record: ScannedRecord, index: EventIndex): void {
  const agent = record.number(F.startedAgent);
  if (call === NO_STEP || Number.isNaN(agent) || index.recall(agent) !== NO_STEP) return;
  index.remember(agent, call);
  const subagent = index.recall(keyOfSubagent(agent));
  if (subagent < call) return;
  if (index.steps.parent[subagent] !== call) index.move(subagent, call);
  index.setFlag(subagent, StepFlag.Orphan | StepFlag.Inferred, false);
}
