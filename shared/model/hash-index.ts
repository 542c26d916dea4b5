const MAX_LOAD = 2 / 3;

/** Maps hashes to positive integers. Much smaller and faster than a `Map`, which boxes each such key. */
export class HashIndex {
  /** Each hash and then its value, so that both are fetched at once. A hash is kept one higher: 0 marks a free place. */
  pairs = new Float64Array(512);
  size = 0;

  /** 0 if the hash has no value. */
  get(hash: number): number {
    return this.pairs[this.#placeOf(hash) + 1] >>> 0;
  }

  set(hash: number, value: number): void {
    const { pairs } = this;
    const place = this.#placeOf(hash);
    pairs[place + 1] = value;
    if (pairs[place] !== 0) return;
    pairs[place] = hash + 1;
    if (++this.size * 2 > pairs.length * MAX_LOAD) this.reserve(this.size * 2);
  }

  clear(): void {
    this.pairs.fill(0);
    this.size = 0;
  }

  reserve(size: number): void {
    const { pairs } = this;
    const length = 2 ** Math.ceil(Math.log2((size * 2) / MAX_LOAD));
    if (length <= pairs.length) return;
    // A page that is read before it is written is set up twice by the system.
    this.pairs = new Float64Array(length).fill(0);
    for (let old = 0; old < pairs.length; old += 2) {
      if (pairs[old] === 0) continue;
      const place = this.#placeOf(pairs[old] - 1);
      this.pairs[place] = pairs[old];
      this.pairs[place + 1] = pairs[old + 1];
    }
  }

  #placeOf(hash: number): number {
    const { pairs } = this;
    const mask = pairs.length - 1;
    let place = (hash << 1) & mask;
    while (pairs[place] !== 0 && pairs[place] !== hash + 1) place = (place + 2) & mask;
    return place;
  }
}
