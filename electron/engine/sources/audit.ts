import { crc32 } from "node:zlib";
import { readBytes } from "./bytes.ts";

const BLOCK_BYTES = 1 << 20;
const BLOCKS_PER_STEP = 4;
const STEP_INTERVAL_MS = 200;

/**
 * Finds an edit in the middle of a file, which leaves both its ends as they were. Reading all of a large file at each
 * look would cost too much, so it goes round a little at a time, until it has been round once since the last change.
 */
export class Audit {
  readonly #fd: number;
  readonly #blocks: { end: number; checksum: number }[] = [];
  #next = 0;
  /** How many blocks were summed before the last change, and are still to be compared. */
  #owed = 0;
  #steppedAt = Number.NEGATIVE_INFINITY;

  constructor(fd: number) {
    this.#fd = fd;
  }

  /** Whether an edit anywhere before `length` would be found. */
  covers(length: number): boolean {
    return (this.#blocks.at(-1)?.end ?? 0) >= length;
  }

  fileChanged(): void {
    this.#owed = this.#blocks.length;
  }

  /** Returns whether it came upon an edit. */
  step(length: number): boolean {
    if ((this.#owed === 0 && this.covers(length)) || performance.now() - this.#steppedAt < STEP_INTERVAL_MS)
      return false;
    this.#steppedAt = performance.now();
    let budget = BLOCKS_PER_STEP;
    // A file that keeps growing must leave some of each step for comparing.
    for (; !this.covers(length) && budget > Math.min(this.#owed, 1); budget--) {
      const last = this.#blocks.length - 1;
      const isLastShort = last >= 0 && this.#blocks[last].end % BLOCK_BYTES !== 0;
      if (isLastShort && this.#differs(last)) return true;
      const block = isLastShort ? last : last + 1;
      const end = Math.min(length, (block + 1) * BLOCK_BYTES);
      if (!isLastShort && this.#owed > 0) this.#owed++;
      this.#blocks[block] = { end, checksum: this.#sum(block, end) };
    }
    for (; this.#owed > 0 && budget > 0; budget--, this.#owed--) {
      if (this.#differs(this.#next)) return true;
      this.#next = (this.#next + 1) % this.#blocks.length;
    }
    return false;
  }

  #differs(block: number): boolean {
    return this.#sum(block, this.#blocks[block].end) !== this.#blocks[block].checksum;
  }

  #sum(block: number, end: number): number {
    return crc32(readBytes(this.#fd, block * BLOCK_BYTES, end));
  }
}
