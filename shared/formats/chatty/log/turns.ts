import type { EventIndex } from "../../../model/event-index.ts";
import { Status, StepFlag, StepKind } from "../../../model/step.ts";
import { NO_STEP, type Row, type StepIndex } from "../../../model/tables.ts";
import type { Textless } from "../rules/reflow.ts";
import { noPass, type Pass } from "../rules/segment-faults.ts";
import { type Frame, noFrame } from "../rules/whitespace-jump.ts";

/** The latest turn of a conversation. */
export interface Turn {
  step: StepIndex;
  /** One more than the on-screen index of its assistant message; 0 if that was not logged. */
  subject: number;
  /** The turn it took over from while that one was still streaming. */
  displaced: StepIndex;
  hasStream: boolean;
  hasStalled: boolean;
  /** When the model was last asked: at the start, or once a tool or request had ended. */
  askedAt: number;
  /** Its tool calls and prompts that have not ended. */
  waiting: { key: number; step: StepIndex }[];
}

export interface State {
  /** The conversation on screen, and the value that named it. */
  shown: StepIndex;
  shownSymbol: number;
  /** One more than the row of a prompt that no turn has taken yet. */
  prompt: number;
  /** Oldest first. */
  turns: Turn[];
  /** What the rules about drawing remember. */
  frame: Frame;
  pass: Pass;
  textless: Textless[];
}

export function initialState(): State {
  return { shown: NO_STEP, shownSymbol: 0, prompt: 0, turns: [], frame: noFrame(), pass: noPass(), textless: [] };
}

/** More conversations than ever stream at once. */
const MAX_TURNS = 8;

/** Which of the two events that announce a tool call were seen, kept as the step's part. */
export const SeenIn = { Stream: 1, View: 2 } as const;

export function turnIn({ turns }: State, conversation: StepIndex, index: EventIndex): Turn | undefined {
  for (let at = turns.length - 1; at >= 0; at--) {
    if (index.steps.conversation[turns[at].step] === conversation) return turns[at];
  }
  return undefined;
}

export function streamingTurns({ turns }: State, index: EventIndex): Turn[] {
  return turns.filter(({ step }) => index.isOpen(step));
}

function abandonWaiting(turn: Turn, index: EventIndex): void {
  for (const { step } of turn.waiting) {
    if (!index.isOpen(step)) continue;
    // Results come from the stream's events. Where those are not logged, a missing one proves nothing.
    const isUnknowable = index.steps.part[step] === SeenIn.View || index.steps.kind[step] === StepKind.Clarification;
    index.settle(step, isUnknowable ? Status.Unknown : Status.Unfinished);
  }
  turn.waiting = [];
}

export function endTurn(turn: Turn, index: EventIndex, row: Row, status: Status, ending: string): void {
  abandonWaiting(turn, index);
  index.close(turn.step, row, status, ending);
  index.events.subject[row] = turn.subject;
}

/** Ends a turn that has no end of its own in the log. */
export function abandonTurn(turn: Turn, index: EventIndex, status: Status, ending: string): void {
  abandonWaiting(turn, index);
  index.settle(turn.step, status, ending);
}

export function startTurn(state: State, conversation: StepIndex, index: EventIndex, row: Row): Turn {
  const previous =
    turnIn(state, conversation, index) ?? (state.turns.length === MAX_TURNS ? oldestIdle(state, index) : undefined);
  const wasStreaming = previous !== undefined && index.isOpen(previous.step);
  // Stop and errors end a turn with DEBUG events only, which the usual filter hides.
  if (wasStreaming) abandonTurn(previous, index, Status.Unknown, "no end logged");
  if (previous) state.turns.splice(state.turns.indexOf(previous), 1);

  const step = index.open(StepKind.Turn, conversation, row, 0, StepFlag.UserTurn | StepFlag.User | StepFlag.Assistant);
  if (state.prompt > 0) {
    index.amend(step, "part", state.prompt);
    index.attach(state.prompt - 1, step);
    state.prompt = 0;
  }
  const displaced = wasStreaming && index.steps.conversation[previous.step] === conversation ? previous.step : NO_STEP;
  const turn = {
    step,
    subject: 0,
    displaced,
    hasStream: false,
    hasStalled: false,
    askedAt: index.events.time[row],
    waiting: [],
  };
  state.turns.push(turn);
  return turn;
}

function oldestIdle({ turns }: State, index: EventIndex): Turn {
  return turns.find(({ step }) => !index.isOpen(step)) ?? turns[0];
}
