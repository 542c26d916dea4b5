import type { EventIndex } from "../../model/event-index.ts";
import { StepFlag, StepKind } from "../../model/step.ts";
import { NO_STEP, type StepIndex } from "../../model/tables.ts";
import { rewind, type Thread } from "./thread.ts";

// For transcripts whose records name their parents. Only a prompt's parent can show a rewind: parallel calls fork the
// chain too. Ids are hashes, and NaN where a record has none.

/** Notes which turn a record is part of. Returns false if it names a parent that has not come. */
export function rememberPlace(
  thread: Thread,
  index: EventIndex,
  id: number,
  parent: number,
  isNewTurn: boolean,
): boolean {
  const ofParent = index.recall(parent);
  index.remember(id, (isNewTurn ? NO_STEP : ofParent) || thread.turn || thread.home);
  return ofParent !== NO_STEP || Number.isNaN(parent);
}

/** Places a turn that has just been started after the turn that its parent is part of. */
export function followParent(
  thread: Thread,
  index: EventIndex,
  turn: StepIndex,
  before: StepIndex,
  id: number,
  parent: number,
): void {
  const place = index.recall(parent);
  if (Number.isNaN(id)) return;
  if (place === NO_STEP && !Number.isNaN(parent))
    index.setFlag(turn, parent === id ? StepFlag.Circular : StepFlag.Orphan);
  else rewind(thread, index, before, index.steps.kind[place] === StepKind.Turn ? place : NO_STEP);
}
