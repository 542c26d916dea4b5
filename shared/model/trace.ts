import { StepKind } from "./step.ts";
import { Positions } from "./table.ts";
import type { StepIndex, StepTable } from "./tables.ts";

/** The tree of one conversation, with those of the sub-agents it started, flattened in reading order. */
export class Trace {
  readonly root: StepIndex;
  /** The root comes first. */
  readonly order: Uint32Array;
  /** By position in `order`. */
  readonly depths: Uint8Array;
  /** By position in `order`: 1 for the first among its siblings of its kind, and so on. */
  readonly #ordinals: Uint32Array;
  /** These are by a step's distance from the lowest one. Links hold steps, where 0 is none. */
  readonly #positions: Int32Array;
  readonly #firstChild: Uint32Array;
  readonly #nextSibling: Uint32Array;
  readonly #lowest: StepIndex;

  constructor(steps: StepTable, root: StepIndex) {
    const members = membersOf(steps, root);
    this.root = root;
    this.#lowest = Math.min(root, members[0] ?? root);
    const span = Math.max(root, members.at(-1) ?? root) - this.#lowest + 1;
    this.#positions = new Int32Array(span).fill(-1);
    this.#firstChild = new Uint32Array(span);
    this.#nextSibling = new Uint32Array(span);
    for (let at = members.length - 1; at >= 0; at--) {
      const parent = steps.parent[members[at]] - this.#lowest;
      this.#nextSibling[members[at] - this.#lowest] = this.#firstChild[parent];
      this.#firstChild[parent] = members[at];
    }
    this.order = new Uint32Array(members.length + 1);
    this.depths = new Uint8Array(members.length + 1);
    this.#ordinals = new Uint32Array(members.length + 1);
    this.#place(steps, root, 0, 0);
  }

  has(step: StepIndex): boolean {
    return this.#positions[step - this.#lowest] >= 0;
  }

  ordinalOf(step: StepIndex): number {
    return this.#ordinals[this.#positions[step - this.#lowest]];
  }

  /** In the order they were opened. */
  childrenOf(step: StepIndex): StepIndex[] {
    const children: StepIndex[] = [];
    for (let child = this.#firstChild[step - this.#lowest]; child > 0; child = this.#nextSibling[child - this.#lowest])
      children.push(child);
    return children;
  }

  /** A step and all below it. */
  subtreeOf(step: StepIndex): Uint32Array {
    const start = this.#positions[step - this.#lowest];
    let end = start + 1;
    while (this.depths[end] > this.depths[start]) end++;
    return this.order.subarray(start, end);
  }

  /** Returns the next free position. */
  #place(steps: StepTable, step: StepIndex, position: number, depth: number): number {
    this.order[position] = step;
    this.depths[position] = depth;
    this.#positions[step - this.#lowest] = position;
    let next = position + 1;
    if (this.#firstChild[step - this.#lowest] === 0) return next;
    const children = this.childrenOf(step);
    // Turns keep the file's order, whatever the clock did.
    if (depth > 0) sortByStart(children, steps.start);
    const seen: number[] = [];
    for (const child of children) {
      seen[steps.kind[child]] = (seen[steps.kind[child]] ?? 0) + 1;
      this.#ordinals[next] = seen[steps.kind[child]];
      next = this.#place(steps, child, next, depth + 1);
    }
    return next;
  }
}

/** A step that is logged when it ends is opened late. */
export function sortByStart(siblings: StepIndex[], start: Float64Array): void {
  if (siblings.every((step) => start[step] >= 0)) siblings.sort((a, b) => start[a] - start[b]);
}

/** Sub-agents nested deeper than this are reached through their own conversations. */
const MAX_NESTED_CONVERSATIONS = 20;

function membersOf({ length, conversation, parent, kind }: StepTable, root: StepIndex): Uint32Array {
  const members = new Positions();
  const nested = new Map([[root, 0]]);
  for (let step = 1; step < length; step++) {
    if (conversation[step] === root) {
      if (step !== root) members.push(step);
    } else if (kind[step] === StepKind.Conversation) {
      const depth = parent[step] === 0 ? undefined : nested.get(conversation[parent[step]]);
      if (depth === undefined || depth === MAX_NESTED_CONVERSATIONS) continue;
      nested.set(step, depth + 1);
      members.push(step);
    } else if (nested.size > 1 && nested.has(conversation[step])) members.push(step);
  }
  return members.all;
}
