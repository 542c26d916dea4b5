import { type Stats, statSync } from "node:fs";
import { basename } from "node:path";
import { maskText } from "../../../shared/secrets/mask.ts";
import { statsOf } from "./bytes.ts";
import { beginsWith, nameBeforeRotation, rotatedSiblings } from "./files/rotation.ts";
import type { LogFile } from "./log-file.ts";
import { codeOf, reasonFor } from "./reasons.ts";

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

/** Each rotation leaves a file open, and its room on the disk taken. Past this many, the older half is let go. */
const MAX_ROTATIONS = 64;

/** What one writer has written under one name, followed through truncation, rewriting and rotation. */
export class Strand {
  /** Oldest first. Empty if none of a folder's files could be opened after all. */
  generations: Generation[];
  /** The position in `generations` that indexing has reached. */
  reading = 0;
  /** Why the name cannot be followed just now. */
  trouble: string | undefined;
  readonly #path: string;
  readonly #owner: StrandOwner;
  readonly #isNamed: boolean;
  readonly #maxGenerations: number;
  #hadName = false;

  /** The last of the paths is the name that is followed, and may be one that the user named. The others were rotated away from it. */
  constructor(paths: readonly string[], owner: StrandOwner, isNamed = false) {
    this.#path = paths[paths.length - 1];
    this.#owner = owner;
    this.#isNamed = isNamed;
    this.#maxGenerations = paths.length + MAX_ROTATIONS;
    this.generations = paths.flatMap((path) =>
      isNamed && path === this.#path ? owner.open(path) : this.#openIfThere(path),
    );
    if (isNamed) this.newest.file.isAudited = true;
  }

  get newest(): Generation {
    return this.generations[this.generations.length - 1];
  }

  look(): number {
    this.trouble = undefined;
    // The name is looked up first: all that went to the old file before the switch is then seen below.
    const named = this.#orTrouble(() => statSync(this.#path, { throwIfNoEntry: false }));
    let outcome: number = this.#forgetOldest();
    for (const [position, generation] of [...this.generations].entries())
      outcome = Math.max(outcome, this.#lookAt(generation, position < this.reading, named));
    if (!named && this.#hadName && !this.trouble && this.newest.file.isDeleted)
      this.#tell("was deleted. What it held is still shown.");
    this.#hadName = named !== undefined;
    return Math.max(outcome, named && this.#isSuccessor(named) ? this.#followName() : Outcome.None);
  }

  #lookAt(generation: Generation, isPassed: boolean, named: Stats | undefined): number {
    const { file } = generation;
    const { beginning } = file;
    const change = file.look(file.isSameFile(named) ? named : undefined);
    if (change === "none") return Outcome.None;
    // A writer may go on with the old file for a while, and those lines belong before the new file's.
    if (change === "grew") return isPassed ? Outcome.Changed : Outcome.Grew;
    if (change === "reread") return Outcome.Replaced;
    const { number } = generation;
    generation.number = this.#owner.nextNumber();
    const mayBeRotated = generation === this.newest && !beginsWith(this.#path, beginning);
    const copies = (mayBeRotated ? this.#siblingsFrom((path) => beginsWith(path, beginning)) : []).flatMap((path) =>
      this.#openSibling(path),
    );
    if (copies.length === 0) {
      this.#tell(`was ${change}, and is read from its start.`);
      return Outcome.Replaced;
    }
    // It was copied and then emptied, so its events live on in the copy.
    copies[0].number = number;
    this.generations.splice(-1, 0, ...copies);
    this.#tell("was rotated. Following goes on from its start.");
    return Outcome.Changed;
  }

  #isSuccessor(named: Stats): boolean {
    // An empty one may have been made ahead of time, while the writer still has the old file.
    if (!named.isFile() || named.size === 0 || this.generations.some(({ file }) => file.isSameFile(named)))
      return false;
    // What comes to bear a rotated name in a folder has been read under its first one.
    return this.#isNamed || nameBeforeRotation(this.#path) === this.#path;
  }

  #followName(): number {
    const successor = this.#orTrouble(() => this.#owner.open(this.#path));
    if (!successor) return Outcome.None;
    const { file: old } = this.newest;
    const [rotated, ...missed] = this.#siblingsFrom(
      (path) => old.isSameFile(statsOf(path)) || beginsWith(path, old.beginning),
    );
    // An editor deletes the old file, or keeps it as a backup.
    const isReplaced =
      !rotated && (old.isDeleted || old.isSameFile(statsOf(`${this.#path}~`)) || beginsWith(this.#path, old.beginning));
    if (isReplaced) this.generations.pop()?.file.close();
    const position = this.generations.push(successor) - 1;
    successor.file.isAudited = true;
    successor.file.look();
    // The successor may itself have been rotated since it was opened.
    const unseen = missed.filter((path) => !successor.file.isSameFile(statsOf(path)));
    this.generations.splice(position, 0, ...unseen.flatMap((path) => this.#openSibling(path)));
    this.#tell(
      isReplaced ? "was replaced, and is read from its start." : "was rotated. Following goes on in the new one.",
    );
    return isReplaced ? Outcome.Replaced : Outcome.Grew;
  }

  /** The rotated sibling that holds the file last followed, and those that came and went after it between two looks. */
  #siblingsFrom(holdsIt: (path: string) => boolean): string[] {
    const siblings = rotatedSiblings(this.#path);
    const position = siblings.findLastIndex(holdsIt);
    return position < 0 ? [] : siblings.slice(position);
  }

  /** Like the files before it, it is cited by the name that it was written under. */
  #openSibling(path: string): Generation[] {
    return this.#openIfThere(path).map((generation) => {
      generation.file.look();
      return { ...generation, path: this.#path };
    });
  }

  #openIfThere(path: string): Generation[] {
    try {
      return [this.#owner.open(path)];
    } catch (error) {
      if (codeOf(error) === "ENOENT") return [];
      throw error;
    }
  }

  #forgetOldest(): number {
    if (this.generations.length <= this.#maxGenerations) return Outcome.None;
    const forgotten = this.generations.splice(0, Math.min(this.reading, MAX_ROTATIONS / 2));
    for (const { file } of forgotten) file.close();
    this.#tell(`was rotated so often that the oldest ${forgotten.length} of its files are no longer shown.`);
    return Outcome.Changed;
  }

  /** The files that are open stay readable whatever keeps their name from being followed. */
  #orTrouble<Value>(attempt: () => Value): Value | undefined {
    try {
      return attempt();
    } catch (error) {
      this.trouble = `${this.#subject} cannot be opened: ${reasonFor(error)}. Turnscope keeps trying.`;
      return undefined;
    }
  }

  get #subject(): string {
    return this.#isNamed ? "The file" : maskText(basename(this.#path));
  }

  #tell(whatHappened: string): void {
    this.#owner.notice(`${this.#subject} ${whatHappened}`);
  }
}
