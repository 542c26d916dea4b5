import type { EventIndex } from "../../model/event-index.ts";
import { Level } from "../../model/level.ts";
import { isFailure, known, type ReportedUsage, Status, StepFlag, StepKind } from "../../model/step.ts";
import type { SymbolId } from "../../model/symbols.ts";
import { NO_STEP, type Row, type StepIndex } from "../../model/tables.ts";

// What every agent's transcript comes to: turns that hold responses, which hold blocks. A step's `part` is one more
// than the position of its block in its record, but a turn's is the turn that it follows on.

/** Where a fold stands in the talk between one agent and its model. */
export interface Thread {
  /** The conversation or, for a sub-agent, its step. That step then serves as its one turn. */
  home: StepIndex;
  turn: StepIndex;
  response: StepIndex;
  /** Those without a result. */
  calls: StepIndex[];
  /** How many requests have built on one another's cached prompt. */
  requests: number;
  /** When the model was last given something to answer. */
  askedAt: number;
}

export const PROMPT: number = StepFlag.UserTurn | StepFlag.User;

export function threadAt(home: StepIndex = NO_STEP): Thread {
  return { home, turn: NO_STEP, response: NO_STEP, calls: [], requests: 0, askedAt: Number.NaN };
}

export function subagentThread(index: EventIndex, parent: StepIndex, row: Row, flags: number): Thread {
  const home = index.open(StepKind.Subagent, parent, row, 0, flags);
  return { ...threadAt(home), turn: home, askedAt: index.events.time[row] };
}

export function isSubagent({ home, turn }: Thread): boolean {
  return home === turn && home !== NO_STEP;
}

/** Stretches the conversation's time over a record. Its last row may lie in a sub-agent's file, and be far from its end. */
export function coverTime({ home }: Thread, index: EventIndex, row: Row): void {
  const { steps, events } = index;
  const root = steps.conversation[home];
  if (root === NO_STEP || Number.isNaN(events.time[row])) return;
  if (Number.isNaN(steps.start[root])) index.amend(root, "start", events.time[row]);
  const elapsed = events.time[row] - steps.start[root];
  if (elapsed > (steps.durationMs[root] || 0)) index.amend(root, "durationMs", elapsed);
}

/** Files a record that makes no step. */
export function file({ turn, home }: Thread, index: EventIndex, row: Row): void {
  index.attach(row, turn || home);
}

export function dropCalls(thread: Thread, index: EventIndex, ending = ""): void {
  for (const call of thread.calls) if (index.isOpen(call)) index.settle(call, Status.Unfinished, ending);
  if (thread.calls.length > 0) thread.calls = [];
}

/** Gives the turn its outcome as of a row. Should the model go on, that is taken back. */
export function endTurn({ turn }: Thread, index: EventIndex, row: Row, status: Status, ending = ""): void {
  if (turn === NO_STEP) return;
  index.settle(turn, status, ending);
  index.extend(turn, row);
}

export function interrupt(thread: Thread, index: EventIndex, row: Row): void {
  file(thread, index, row);
  dropCalls(thread, index, "interrupted");
  endTurn(thread, index, row, Status.Unfinished, "interrupted");
}

/** A prompt that comes while the model is at work ends the turn, which is no fault. */
export function steer(thread: Thread, index: EventIndex, row: Row): void {
  if (index.isOpen(thread.turn) && thread.response !== NO_STEP) endTurn(thread, index, row, Status.Ok, "steered");
}

/** Returns the step that holds the prompt. */
export function startTurn(thread: Thread, index: EventIndex, row: Row, flags: number = PROMPT): StepIndex {
  const before = thread.turn;
  thread.askedAt = index.events.time[row];
  thread.requests = 0;
  if (isSubagent(thread)) return addMessage(thread, index, row, flags & ~StepFlag.UserTurn);
  dropCalls(thread, index);
  if (index.isOpen(before))
    index.settle(before, Status.Unfinished, thread.response === NO_STEP ? "no answer" : "no end logged");
  thread.response = NO_STEP;
  thread.turn = index.open(StepKind.Turn, thread.home, row, 0, flags);
  index.amend(thread.turn, "part", before);
  return thread.turn;
}

/** The user went back, and goes on after `kept`. Turns since are abandoned, and those that lead to it are live again. */
export function rewind(thread: Thread, index: EventIndex, from: StepIndex, kept: StepIndex): void {
  const { part, conversation } = index.steps;
  if (isSubagent(thread) || (kept !== NO_STEP && conversation[kept] !== thread.home)) return;
  for (let left = from, joined = kept; left !== joined; ) {
    const later = Math.max(left, joined);
    index.setFlag(later, StepFlag.Abandoned, later === left);
    if (later === left) left = part[left];
    else joined = part[joined];
  }
  if (thread.turn !== from) index.amend(thread.turn, "part", kept);
}

/** The user went back to `kept`, and has not prompted again yet. */
export function returnTo(thread: Thread, index: EventIndex, kept: StepIndex): void {
  if (isSubagent(thread)) return;
  rewind(thread, index, thread.turn, kept);
  thread.turn = kept;
}

/** Something said within the running turn, by the user or the program. */
export function addMessage(thread: Thread, index: EventIndex, row: Row, flags: number): StepIndex {
  const step = index.open(StepKind.Message, thread.turn || thread.home, row, 0, flags);
  index.settle(step, Status.Ok);
  return step;
}

/** Something that happened between responses. It stands by itself once the turn has ended. */
export function addNote(
  thread: Thread,
  index: EventIndex,
  row: Row,
  name: string,
  status: Status = Status.Ok,
): StepIndex {
  const parent = index.isOpen(thread.turn) || isSubagent(thread) ? thread.turn : thread.home;
  const step = index.open(StepKind.Span, parent, row, index.symbols.idOf(name));
  index.settle(step, status);
  return step;
}

export function addCompaction(thread: Thread, index: EventIndex, row: Row): void {
  addNote(thread, index, row, "compaction");
  // The prompt is new from here, so a cold cache is no fault.
  thread.requests = 0;
}

export function startResponse(
  thread: Thread,
  index: EventIndex,
  row: Row,
  model: SymbolId,
  start: number = thread.askedAt,
): void {
  if (thread.turn === NO_STEP) startTurn(thread, index, row, 0);
  thread.response = index.open(StepKind.Request, thread.turn, row, model, StepFlag.Assistant);
  index.settle(thread.response, Status.Ok);
  if (start <= index.events.time[row]) {
    index.amend(thread.response, "start", start);
    index.extend(thread.response, row);
  }
  thread.askedAt = Number.NaN;
  if (!index.isOpen(thread.turn)) index.reopen(thread.turn);
}

export function failResponse(thread: Thread, index: EventIndex, row: Row, ending: string): void {
  index.settle(thread.response, Status.Failed, ending);
  index.events.level[row] = Level.Error;
  index.events.status[row] = Status.Failed;
  endTurn(thread, index, row, Status.Failed, ending);
}

/** Returns the entry. Unknown counts are NaN. */
export function addUsage(thread: Thread, index: EventIndex, used: ReportedUsage): number {
  return index.addUsage(thread.response, used, ++thread.requests);
}

/** From counts where the prompt includes what the cache gave and took. If it cannot have, it is kept as given. */
export function inclusiveUsage(
  prompt: number,
  cacheRead: number,
  cacheWrite: number,
  output: number,
  isAbsentUnknown = false,
): ReportedUsage {
  const absent = isAbsentUnknown ? null : 0;
  const uncached = prompt - (cacheRead || 0) - (cacheWrite || 0);
  return {
    input: known(uncached < 0 ? prompt : uncached),
    cacheRead: known(cacheRead) ?? absent,
    cacheWrite: known(cacheWrite) ?? absent,
    output: known(output),
    costUsd: null,
  };
}

export function addBlock(thread: Thread, index: EventIndex, kind: StepKind, row: Row, position: number): StepIndex {
  const step = index.open(kind, thread.response, row);
  index.amend(step, "part", position + 1);
  index.settle(step, Status.Ok);
  return step;
}

/** `key` is the hash of the call's id. */
export function addCall(
  thread: Thread,
  index: EventIndex,
  row: Row,
  position: number,
  name: SymbolId,
  key: number,
): StepIndex {
  const step = index.open(StepKind.Tool, thread.response, row, name, StepFlag.ToolCall);
  index.amend(step, "part", position + 1);
  index.remember(key, step);
  thread.calls.push(step);
  if (!index.isOpen(thread.turn)) index.reopen(thread.turn);
  return step;
}

/** Returns the call, which is made up if the log does not have it. */
export function addResult(
  thread: Thread,
  index: EventIndex,
  row: Row,
  key: number,
  status: Status,
  name: SymbolId = 0,
): StepIndex {
  const call = index.recall(key);
  const step = call || index.open(StepKind.Tool, thread.turn || thread.home, row, name, StepFlag.Orphan);
  if (call === NO_STEP) index.close(step, row, status, "call not logged", Number.NaN);
  else index.close(step, row, status);
  if (isFailure(status)) index.events.level[row] = Level.Error;
  const waiting = thread.calls.lastIndexOf(call);
  if (waiting >= 0) thread.calls.splice(waiting, 1);
  thread.askedAt = index.events.time[row];
  return step;
}
