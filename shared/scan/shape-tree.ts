import { Hole, type Piece } from "./pieces.ts";
import { PADDING, SHELF_BYTES, WORKBENCH, WORKBENCH_BYTES } from "./slice.ts";

/** How far a comparison goes on past the fixed bytes that it began with. */
export const LOOKAHEAD = 384;

// Lines past these limits take the slow way, to the same result.
const MAX_BRANCHES = 40_000;
const MAX_FIXED_BYTES = 4096;
const MAX_SIBLINGS = 100;
const KEPT_SIBLINGS = 70;
const SHELF_START = WORKBENCH_BYTES + PADDING;
const SHELF_END = SHELF_START + SHELF_BYTES - LOOKAHEAD - PADDING;

/** A span too long for any line to repeat. */
const UNSEEN = 1 << 29;

const NONE: readonly Branch[] = [];

const { bytes, view } = WORKBENCH;

// All formats share the shelf.
let branchCount = 0;
let shelfEnd = SHELF_START;
let epoch = 0;

/** Empties the shelf if there is no room for more. The number that it returns differs from then on. */
export function makeRoom(): number {
  if (branchCount > MAX_BRANCHES - 200 || shelfEnd > SHELF_END - MAX_FIXED_BYTES) {
    branchCount = 0;
    shelfEnd = SHELF_START;
    epoch++;
  }
  return epoch;
}

/** What the fixed bytes of a whole shape say. */
export interface Ending {
  grammar: number;
  /** Where in the layout its holes belong, in order. */
  places: number[];
  fixed: Piece[];
}

/** The shapes of lines form a tree of these: fixed bytes, then a hole. One with `Hole.Fixed` ends its shape. */
export class Branch {
  child: Branch | undefined;
  sibling: Branch | undefined;
  /** Of the fixed bytes. */
  length = 0;
  hole: number = Hole.Fixed;
  /** That of the field which the hole fills, or -1. */
  slot = -1;
  /** Where on the workbench its fixed bytes last stood: in a line of this chunk, or else on the shelf. */
  seenAt = 0;
  /** How long they and the hole were there, and what the hole held. */
  span = UNSEEN;
  value = Number.NaN;
  shelvedAt = 0;
  /** At a shape's end: what it says, its layout in this chunk's batch, which is 0 until it has one, and its lines. */
  ending: Ending | undefined;
  layout = 0;
  lines = 1;
  /** The endings among its siblings that it begins with. It is tried before them, or it would never match. */
  goesOnFrom: readonly Branch[] = NONE;

  /** Its child with the fixed bytes that stand on the workbench from `start` to `end`. */
  findChild(start: number, end: number, hole: Hole, slot: number): Branch | undefined {
    for (let { child } = this; child; child = child.sibling) {
      const isAlike = child.length === end - start && child.hole === hole && child.slot === slot;
      if (isAlike && child.standsAt(start)) return child;
    }
    return undefined;
  }

  standsAt(start: number): boolean {
    return endOfRepeat(start, start - this.shelvedAt, start + this.length) >= start + this.length;
  }

  /** Undefined if there is no room. */
  addChild(start: number, end: number, hole: Hole, slot: number): Branch | undefined {
    const length = end - start;
    if (length > MAX_FIXED_BYTES || shelfEnd + length > SHELF_END || branchCount >= MAX_BRANCHES) return undefined;
    let last = this.child;
    for (let siblings = 1; last?.sibling; last = last.sibling) if (++siblings === MAX_SIBLINGS) return undefined;
    const branch = Object.assign(new Branch(), { length, hole, slot, seenAt: shelfEnd, shelvedAt: shelfEnd });
    bytes.copyWithin(shelfEnd, start, end);
    shelfEnd += length;
    branchCount++;
    if (last) last.sibling = branch;
    else this.child = branch;
    let isInOrder = true;
    for (let { child } = this; child; child = child.sibling) {
      const [short, long] = child.length < length ? [child, branch] : [branch, child];
      if (short.hole !== Hole.Fixed || short.length === long.length || !short.standsAt(long.shelvedAt)) continue;
      long.goesOnFrom = [...long.goesOnFrom, short];
      isInOrder = false;
    }
    if (!isInOrder) this.#sortChildren();
    return branch;
  }

  /** The next sibling that may have `byte` at this distance into its fixed bytes. */
  nextWith(byte: number, distance: number): Branch | undefined {
    let next = this.sibling;
    while (next !== undefined && next.length > distance && bytes[next.shelvedAt + distance] !== byte)
      next = next.sibling;
    return next;
  }

  /** Forgets the last chunk's lines, once they have told which children to try first. */
  startChunk(): void {
    if (this.child?.sibling) this.#sortChildren();
    this.seenAt = this.shelvedAt;
    this.span = UNSEEN;
    this.layout = 0;
  }

  /** Those that were seen last are most likely the common ones. */
  #sortChildren(): void {
    const children: Branch[] = [];
    for (let { child } = this; child; child = child.sibling) children.push(child);
    const lateness = ({ seenAt }: Branch): number => (seenAt < SHELF_START ? seenAt : -1);
    children.sort((a, b) => lateness(b) - lateness(a));
    // Shapes that never came again must not keep out those that will.
    if (children.length === MAX_SIBLINGS) children.length = KEPT_SIBLINGS;
    const rank = (branch: Branch): number => Math.max(lateness(branch), ...branch.goesOnFrom.map(lateness));
    if (children.some(({ goesOnFrom }) => goesOnFrom !== NONE))
      children.sort((a, b) => rank(b) - rank(a) || b.length - a.length);
    for (const [at, child] of children.entries()) child.sibling = children.at(at + 1);
    this.child = children[0];
  }
}

/** Up to where the workbench repeats, from `start` on, what stands `back` bytes earlier. It gives up at `limit`. */
export function endOfRepeat(start: number, back: number, limit: number): number {
  let at = start;
  let earlier = (start - back) | 0;
  // Doubles are the widest thing that a script can compare.
  while (view.getFloat64(at, true) === view.getFloat64(earlier, true) && at < limit) {
    at = (at + 8) | 0;
    earlier = (earlier + 8) | 0;
  }
  let differences = view.getInt32(at, true) ^ view.getInt32(earlier, true);
  if (differences === 0) {
    at = (at + 4) | 0;
    differences = (view.getInt32(at, true) ^ view.getInt32((earlier + 4) | 0, true)) | (1 << 31);
  }
  return (at + ((31 - Math.clz32(differences & -differences)) >> 3)) | 0;
}
