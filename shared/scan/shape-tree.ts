import type { Hole } from "./pieces.ts";
import { WORKBENCH } from "./slice.ts";

// The shapes form a tree of branches: fixed bytes, then a hole. It is the hottest data in the program, so it lies in
// one array of integers, where a branch is the position of these entries. Position 0 stands for none.
export const SIBLING = 0;
/** Negative where the line ends. */
export const CHILD = 1;
export const LENGTH = 2;
/** Where the fixed bytes are in `words`, as doubles: the widest thing that a script can compare. */
const WORDS = 3;
export const HOLE = 4;
/** The slot of the field that the hole fills, or -1. After the last fixed bytes of a line, the position of its ending. */
export const SLOT = 5;
/** Fewer than eight fixed bytes stand here instead, as two integers. */
const SHORT = 6;
const BRANCH_SIZE = 8;

// Lines past these limits take the slow way, to the same result.
const MAX_BRANCHES = 40_000;
const MAX_WORDS = 200_000;
const MAX_FIXED_BYTES = 4096;
const MAX_SIBLINGS = 100;

// All formats share these, which are constants for the same reason as the workbench.
export const tree: Int32Array = new Int32Array(MAX_BRANCHES * BRANCH_SIZE);
const words = new Float64Array(MAX_WORDS);
const { view } = WORKBENCH;
/** For each length under eight, the bits of two integers that it covers. */
const MASKS = Int32Array.from({ length: 16 }, (_, at) => 256 ** Math.max(0, Math.min(4, (at >> 1) - (at & 1) * 4)) - 1);

let branchCount = 1;
let wordCount = 0;
let epoch = 0;

/** Forgets all shapes if there is no room for more. The number that it returns differs from then on. */
export function makeRoom(): number {
  if (branchCount > MAX_BRANCHES - 200 || wordCount > MAX_WORDS - MAX_FIXED_BYTES) {
    branchCount = 1;
    wordCount = 0;
    epoch++;
  }
  return epoch;
}

export function addRoot(): number {
  const root = branchCount++ * BRANCH_SIZE;
  tree.fill(0, root, root + BRANCH_SIZE);
  return root;
}

/** For the fixed bytes that stand on the workbench from `start` to `end`. Undefined if there is no room. */
export function addBranch(parent: number, start: number, end: number, hole: Hole, slot: number): number | undefined {
  const length = end - start;
  if (length > MAX_FIXED_BYTES || wordCount + length > MAX_WORDS || branchCount === MAX_BRANCHES) return undefined;
  let link = parent + CHILD;
  for (let siblings = 0; tree[link] !== 0; link = tree[link] + SIBLING)
    if (++siblings === MAX_SIBLINGS) return undefined;
  const branch = addRoot();
  const short = [0, 1].map((half) =>
    length < 8 ? view.getInt32(start + half * 4, true) & MASKS[length * 2 + half] : 0,
  );
  tree[link] = branch;
  tree.set([0, 0, length, wordCount, hole, slot, ...short], branch);
  for (let at = start; length >= 8 && at < end; at += 8)
    words[wordCount++] = view.getFloat64(Math.min(at, end - 8), true);
  return branch;
}

/** Moves a branch to the front of its siblings. */
export function promote(parent: number, before: number, branch: number): void {
  tree[before + SIBLING] = tree[branch + SIBLING];
  tree[branch + SIBLING] = tree[parent + CHILD];
  tree[parent + CHILD] = branch;
}

/** Whether a branch's fixed bytes stand at this place of the workbench. */
export function standsAt(branch: number, at: number, length: number): boolean {
  if (length < 8) {
    const first = (view.getInt32(at, true) & MASKS[length * 2]) ^ tree[branch + SHORT];
    return (first | ((view.getInt32(at + 4, true) & MASKS[length * 2 + 1]) ^ tree[branch + SHORT + 1])) === 0;
  }
  const last = (at + length - 8) | 0;
  let word = tree[branch + WORDS];
  for (let next = at; next < last; next = (next + 8) | 0)
    if (view.getFloat64(next, true) !== words[word++]) return false;
  return view.getFloat64(last, true) === words[word];
}
