import { Table } from "./table.ts";

const MAX_LOAD = 2 / 3;

/** In the order they came. The first stands for every hash that is missing. */
class Entries extends Table {
  hash = new Float64Array();
  value = new Uint32Array();
}

/** Maps hashes to positive integers. Much smaller and faster than a `Map`, which boxes each such key. */
export class HashIndex {
  readonly entries = new Entries();
  /**
   * The only array that is read at random, so it is kept small. A slot holds an entry's position, and in the bits that
   * this leaves, those of its hash: they rule out most other hashes without a look at the entry.
   */
  slots = new Uint32Array(256);
  /** A load whose result went nowhere would be compiled away. */
  fetched = 0;

  constructor() {
    this.entries.add();
  }

  get size(): number {
    return this.entries.length - 1;
  }

  /** 0 if the hash has no value. */
  get(hash: number): number {
    return this.entries.value[this.slots[this.#slotOf(hash)] & (this.slots.length - 1)];
  }

  /** Has the processor fetch slots from memory. In so short a loop it waits for many at once, and in `get` for each. */
  fetch(hashes: Int32Array): void {
    const { slots } = this;
    let bits = 0;
    for (let at = 0; at < hashes.length; at++) bits |= slots[hashes[at] & (slots.length - 1)];
    this.fetched = bits & 1;
  }

  set(hash: number, value: number): void {
    const { entries, slots } = this;
    const slot = this.#slotOf(hash);
    const entry = slots[slot] & (slots.length - 1) || entries.add();
    entries.hash[entry] = hash;
    entries.value[entry] = value;
    slots[slot] = (hash & -slots.length) | entry;
    if (entry > slots.length * MAX_LOAD) this.reserve(entry * 2);
  }

  clear(): void {
    this.slots.fill(0);
    this.entries.truncate(1);
  }

  reserve(size: number): void {
    const { entries } = this;
    const length = 2 ** Math.ceil(Math.log2(size / MAX_LOAD));
    if (length <= this.slots.length) return;
    entries.reserve(length * MAX_LOAD + 1);
    // A page that is read before it is written is set up twice by the system.
    this.slots = new Uint32Array(length).fill(0);
    for (let entry = 1; entry < entries.length; entry++) {
      const hash = entries.hash[entry];
      this.slots[this.#slotOf(hash)] = (hash & -length) | entry;
    }
  }

  #slotOf(hash: number): number {
    const { entries, slots } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const held = slots[slot] | 0;
      if (held === 0 || (((held ^ hash) & ~mask) === 0 && entries.hash[held & mask] === hash)) return slot;
    }
  }
}
