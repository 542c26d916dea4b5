import type { EventTable, Row, StepTable } from "../model/tables.ts";
import { isCall } from "../model/totals.ts";

// The loops that every row of a source goes through. Each clears the entries of `mask`, which stands for the rows from
// `first` on, that fail its test. They are apart from their callers so that each meets one kind of array.

export type Mask = Uint8Array<ArrayBuffer>;

/** A verdict that is not known yet. The others are 1 and 0. */
export const UNDECIDED = 2;

/** Its length is rounded up within its buffer, so that it can be worked on four entries at a time. */
export function fullMask(length: number): Mask {
  return new Uint8Array(Math.ceil(length / 4) * 4).fill(1, 0, length).subarray(0, length);
}

function wordsOf(mask: Mask): Int32Array {
  return new Int32Array(mask.buffer);
}

export function copyOf(mask: Mask): Mask {
  return new Uint8Array(mask.buffer.slice(0), 0, mask.length);
}

export function subtract(mask: Mask, part: Mask): void {
  const words = wordsOf(mask);
  const taken = wordsOf(part);
  for (let at = 0; at < words.length; at++) words[at] &= ~taken[at];
}

/** Writes the rows that are left to `rows` from `start` on, and returns where they end. */
export function gather(mask: Mask, first: Row, rows: Uint32Array, start: number): number {
  const words = wordsOf(mask);
  let end = start;
  for (let at = 0; at < words.length; at++) {
    for (let bits = words[at]; bits !== 0; bits &= bits - 1)
      rows[end++] = first + at * 4 + ((31 - Math.clz32(bits & -bits)) >> 3);
  }
  return end;
}

/** For a column of small numbers, with a verdict on each. */
export function sieveBytes(mask: Mask, first: Row, column: Uint8Array, verdicts: Uint8Array): void {
  const words = wordsOf(mask);
  const values = column.subarray(first);
  for (let at = 0; at < words.length; at++) {
    if (words[at] === 0) continue;
    const row = at * 4;
    if (row + 4 > mask.length) for (let last = row; last < mask.length; last++) mask[last] &= verdicts[values[last]];
    else
      words[at] &=
        verdicts[values[row]] |
        (verdicts[values[row + 1]] << 8) |
        (verdicts[values[row + 2]] << 16) |
        (verdicts[values[row + 3]] << 24);
  }
}

/** The fast part of `sieveIds`. Returns the first word from `start` on that has a row with no verdict, or the last. */
function sieveKnownIds(words: Int32Array, start: number, ids: Uint32Array, verdicts: Uint8Array): number {
  const last = words.length - 1;
  for (let at = start; at < last; at++) {
    const row = at * 4;
    const four =
      verdicts[ids[row]] |
      (verdicts[ids[row + 1]] << 8) |
      (verdicts[ids[row + 2]] << 16) |
      (verdicts[ids[row + 3]] << 24);
    if ((four & (UNDECIDED * 0x01010101)) !== 0) return at;
    words[at] &= four;
  }
  return last;
}

/** For a column of ids, each decided at the first row that has it. `column` starts at the mask's first row. */
export function sieveIds(
  mask: Mask,
  column: Uint32Array,
  verdicts: Uint8Array,
  decide: (id: number, at: number) => boolean,
): void {
  const words = wordsOf(mask);
  for (let word = 0; word < words.length; word++) {
    word = sieveKnownIds(words, word, column, verdicts);
    for (let at = word * 4; at < Math.min(mask.length, word * 4 + 4); at++) {
      if (verdicts[column[at]] === UNDECIDED) verdicts[column[at]] = Number(decide(column[at], at));
      mask[at] &= verdicts[column[at]];
    }
  }
}

export type Amounts = Float32Array | Float64Array | Uint32Array;

/** Both ends are included. An unknown value is within no range. `values` starts at the mask's first row. */
export function sieveRange(mask: Mask, values: Amounts, low: number, high: number): void {
  const words = wordsOf(mask);
  for (let word = 0; word < words.length; word++) {
    if (words[word] === 0) continue;
    for (let at = word * 4, end = Math.min(at + 4, mask.length); at < end; at++)
      mask[at] &= Number(values[at] >= low) & Number(values[at] <= high);
  }
}

let room = new Uint32Array();

/** One list serves every call: fresh memory costs more than the loops that fill it. */
function roomFor(length: number): Uint32Array {
  if (room.length < length) room = new Uint32Array(length);
  return room;
}

/** The result holds until the next call. */
export function linesFrom(events: EventTable, first: Row, count: number): Uint32Array {
  const found = roomFor(count);
  for (let at = 0; at < count; at++) found[at] = events.lineOf(first + at);
  return found;
}

/** For each step, the id of its conversation. The result holds until the next call. */
export function conversationNames(stepOfRow: Uint32Array, { name, conversation }: StepTable): Uint32Array {
  const found = roomFor(stepOfRow.length);
  for (let at = 0; at < stepOfRow.length; at++) found[at] = name[conversation[stepOfRow[at]]];
  return found;
}

/** For each step, the name of its tool if it is a call. The result holds until the next call. */
export function callNames(stepOfRow: Uint32Array, steps: StepTable): Uint32Array {
  const found = roomFor(stepOfRow.length);
  const { name } = steps;
  for (let at = 0; at < stepOfRow.length; at++) {
    const step = stepOfRow[at];
    found[at] = name[step] !== 0 && isCall(steps, step) ? name[step] : 0;
  }
  return found;
}
