import { NO_STEP, type StepIndex } from "../../model/tables.ts";

// All tallow processes share one log, and only their first two lines name a session. A line is certainly a session's
// when no other is open. Otherwise it goes to the process whose place in its run fits best, and is marked inferred.

/** A tool call or sub-agent that has not ended. */
export interface Pending {
  key: number;
  step: StepIndex;
}

/** A process that has written to the log and has not shut down. */
export interface Writer {
  session: StepIndex;
  /** When its session started, or NaN if that was not logged. */
  startedAt: number;
  lastSeenAt: number;
  /** Logging began while it was at work, so its place in its run is unknown. */
  isAdrift: boolean;
  /** It logged a crash, after which a process normally exits. */
  hasCrashed: boolean;
  /** It may be gone, and another taken for it: a crash or shutdown near it could not be placed. */
  isDoubtful: boolean;
  run: StepIndex;
  turn: StepIndex;
  turnIndex: number;
  resultsInTurn: number;
  calls: Pending[];
  agents: (Pending & { /** Its hash, until a session has been found for it. */ task: number | undefined })[];
}

export type Writers = Writer[];

/** Killed processes never say so. Past this many, the longest silent is given up. */
const MAX_WRITERS = 32;
/** Calls that one reply makes in parallel are logged within this time of each other. */
const PARALLEL_CALLS_MS = 5;
const LONG_SILENCE_MS = 600_000;

export function addWriter(writers: Writers, session: StepIndex, time: number): Writer {
  if (writers.length === MAX_WRITERS) {
    removeWriter(
      writers,
      writers.reduce((a, b) => (b.lastSeenAt < a.lastSeenAt ? b : a)),
    );
  }
  const writer: Writer = {
    session,
    startedAt: Number.NaN,
    lastSeenAt: time,
    isAdrift: true,
    hasCrashed: false,
    isDoubtful: false,
    run: NO_STEP,
    turn: NO_STEP,
    turnIndex: -1,
    resultsInTurn: 0,
    calls: [],
    agents: [],
  };
  writers.push(writer);
  return writer;
}

export function removeWriter(writers: Writers, writer: Writer): void {
  writers.splice(writers.indexOf(writer), 1);
}

export type Move = "prompt" | "turnStart" | "call" | "turnEnd" | "runEnd" | "strayResult" | "other";

/** Whether the order of a run lets this process write such a line now. */
export function fits(writer: Writer, move: Move, turnIndex: number, time: number): boolean {
  if (writer.isAdrift) return true;
  const isInTurn = writer.turn !== NO_STEP;
  switch (move) {
    case "prompt":
      return writer.run === NO_STEP;
    case "turnStart":
      // A retry or a queued message starts counting again without a new prompt.
      return !isInTurn && (turnIndex === writer.turnIndex + 1 || (turnIndex === 0 && writer.run === NO_STEP));
    case "call":
      return isInTurn && (writer.calls.length === 0 || !(time - writer.lastSeenAt > PARALLEL_CALLS_MS));
    case "turnEnd":
      return isInTurn && turnIndex === writer.turnIndex;
    case "runEnd":
      return writer.run !== NO_STEP && !isInTurn;
    case "strayResult":
      return false;
    case "other":
      return true;
  }
}

export function likeliestWriter(writers: Writers, move: Move, turnIndex: number, time: number): Writer | undefined {
  if (writers.length === 1) return writers[0];
  let best: Writer | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const writer of writers) {
    const silence = Math.min(time - writer.lastSeenAt || 0, LONG_SILENCE_MS) / LONG_SILENCE_MS;
    // A call follows a wait for the model, so it goes to who has waited longest. All else follows at once.
    const isWaiting = move === "call" && writer.calls.length === 0 && silence < 1;
    const score =
      (fits(writer, move, turnIndex, time) ? 100 : 0) -
      (writer.hasCrashed ? 10 : 0) -
      (writer.isAdrift ? 5 : 0) +
      (isWaiting ? silence - 1 : -silence * 2);
    if (score >= bestScore) {
      best = writer;
      bestScore = score;
    }
  }
  return best;
}
