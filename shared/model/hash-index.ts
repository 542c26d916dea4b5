/** Maps hashes to positive integers. Much smaller and faster than a `Map`, which boxes each such key. */
export class HashIndex {
  hashes = new Float64Array(256);
  values = new Uint32Array(256);
  size = 0;

  /** 0 if the hash has no value. */
  get(hash: number): number {
    return this.values[this.#placeOf(hash)];
  }

  set(hash: number, value: number): void {
    const place = this.#placeOf(hash);
    this.values[place] = value;
    if (this.hashes[place] !== 0) return;
    this.hashes[place] = hash + 1;
    if (++this.size * 2 > this.hashes.length) this.#grow();
  }

  clear(): void {
    this.hashes.fill(0);
    this.values.fill(0);
    this.size = 0;
  }

  /** Hashes are kept one higher, so that 0 marks a free place. */
  #placeOf(hash: number): number {
    const { hashes } = this;
    const mask = hashes.length - 1;
    let place = hash & mask;
    while (hashes[place] !== 0 && hashes[place] !== hash + 1) place = (place + 1) & mask;
    return place;
  }

  #grow(): void {
    const { hashes, values } = this;
    this.hashes = new Float64Array(hashes.length * 4);
    this.values = new Uint32Array(hashes.length * 4);
    for (let old = 0; old < hashes.length; old++) {
      if (hashes[old] === 0) continue;
      const place = this.#placeOf(hashes[old] - 1);
      this.hashes[place] = hashes[old];
      this.values[place] = values[old];
    }
  }
}
