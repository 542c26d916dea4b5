import { type Stats, statSync } from "node:fs";
import type { LogFile } from "./log-file.ts";

/** One of the files that have borne a name. */
export interface Generation {
  number: number;
  /** Where it was found. */
  path: string;
  file: LogFile;
}

/** What a look found, least grave first. After `changed` the source must be read anew, and after `replaced` judged anew too. */
export const Outcome = { None: 0, Grew: 1, Changed: 2, Replaced: 3 } as const;

export interface StrandOwner {
  open(path: string): Generation;
  nextNumber(): number;
  notice(text: string): void;
}

/** What one writer has written under one name, followed through truncation, rewriting and rotation. */
export class Strand {
  /** Oldest first. */
  generations: Generation[];
  /** The position in `generations` that indexing has reached. */
  reading = 0;
  readonly #path: string;
  readonly #owner: StrandOwner;

  /** The last of the paths is the name that is followed. The others were rotated away from it. */
  constructor(paths: readonly string[], owner: StrandOwner) {
    this.#path = paths[paths.length - 1];
    this.#owner = owner;
    this.generations = paths.map((path) => owner.open(path));
  }

  get newest(): Generation {
    return this.generations[this.generations.length - 1];
  }

  look(): number {
    // The name is looked up first: all that went to the old file before the switch is then seen below.
    const named = statSync(this.#path, { throwIfNoEntry: false });
    let outcome: number = Outcome.None;
    for (const [position, generation] of this.generations.entries())
      outcome = Math.max(outcome, this.#lookAt(generation, position < this.reading));
    return Math.max(outcome, named ? this.#followName(named) : Outcome.None);
  }

  #lookAt(generation: Generation, isPassed: boolean): number {
    const change = generation.file.look();
    if (change === "none") return Outcome.None;
    // A writer may go on with the old file for a while, and those lines belong before the new file's.
    if (change === "grew") return isPassed ? Outcome.Changed : Outcome.Grew;
    if (change === "reread") return Outcome.Replaced;
    generation.number = this.#owner.nextNumber();
    this.#owner.notice(`The file was ${change}, and is read from its start.`);
    return Outcome.Replaced;
  }

  #followName(named: Stats): number {
    // An empty successor may have been made ahead of time, while the writer still has the old file.
    if (!named.isFile() || named.size === 0 || this.newest.file.isSameFile(named)) return Outcome.None;
    const successor = this.#owner.open(this.#path);
    const replaced = this.newest.file.isDeleted ? this.generations.pop() : undefined;
    this.generations.push(successor);
    replaced?.file.close();
    successor.file.look();
    this.#owner.notice(
      replaced
        ? "The file was replaced, and is read from its start."
        : "The file was rotated. Following goes on in the new one.",
    );
    return replaced ? Outcome.Replaced : Outcome.Grew;
  }
}
