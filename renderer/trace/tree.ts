import { isFailure, Status, StepKind } from "../../shared/model/step.ts";
import type { TraceShape } from "../../shared/protocol.ts";

// A "position" is a step's place in the shape's reading order, where 0 is the conversation itself.

/** For each position, the position of its parent. */
export function parentsOf({ depths }: TraceShape): Int32Array {
  const lineage: number[] = [];
  const parents = new Int32Array(depths.length);
  for (let position = 0; position < depths.length; position++) {
    lineage[depths[position]] = position;
    parents[position] = lineage[depths[position] - 1] ?? -1;
  }
  return parents;
}

/** `only` leaves out the unmarked ones. */
export function hasChildren({ depths }: TraceShape, position: number, only?: Uint8Array): boolean {
  for (let below = position + 1; depths[below] > depths[position]; below++) if (only?.[below] !== 0) return true;
  return false;
}

/** 1 for each step that went wrong or never finished, or holds one that did. */
export function troubled({ statuses }: TraceShape, parents: Int32Array): Uint8Array {
  const marks = new Uint8Array(statuses.length);
  for (let position = statuses.length - 1; position > 0; position--) {
    if (marks[position] === 1 || isFailure(statuses[position]) || statuses[position] === Status.Unfinished)
      marks[position] = marks[parents[position]] = 1;
  }
  return marks;
}

/** Fewer plain spans than this are no crowd. */
const MIN_CROWD = 10;

/**
 * 1 for each step that is more than a plain span, went wrong, or holds such a step. Undefined unless there are model
 * or tool calls, and a crowd of other spans for them to get lost in.
 */
export function essential({ kinds }: TraceShape, parents: Int32Array, trouble: Uint8Array): Uint8Array | undefined {
  if (!kinds.includes(StepKind.Request) && !kinds.includes(StepKind.Tool)) return undefined;
  const marks = trouble.slice();
  let others = 0;
  for (let position = kinds.length - 1; position > 0; position--) {
    if (marks[position] === 1 || kinds[position] !== StepKind.Span) marks[position] = marks[parents[position]] = 1;
    else others++;
  }
  return others >= MIN_CROWD && others * 2 > kinds.length ? marks : undefined;
}

/** The positions that have a row. `only` leaves out the unmarked ones. */
export function shownPositions(
  { depths, steps }: TraceShape,
  collapsed: ReadonlySet<number>,
  only: Uint8Array | undefined,
): Uint32Array {
  const shown = new Uint32Array(depths.length);
  let count = 0;
  for (let position = 1; position < depths.length; position++) {
    if (only?.[position] === 0) continue;
    shown[count++] = position;
    const depth = depths[position];
    if (collapsed.size > 0 && collapsed.has(steps[position])) while (depths[position + 1] > depth) position++;
  }
  return shown.subarray(0, count);
}
