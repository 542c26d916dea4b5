import { bisect } from "../../../shared/model/table.ts";
import type { Row } from "../../../shared/model/tables.ts";
import type { Generation } from "./strand.ts";

/** Rows that follow one another in one file. */
interface Run {
  readonly generation: Generation;
  readonly firstRow: Row;
  readonly endRow: Row;
  /** Where the last of them ends. */
  readonly endOffset: number;
}

/** Which file each row lies in. Files that grow side by side take turns. */
export class Runs {
  readonly all: Run[] = [];

  add(generation: Generation, firstRow: Row, endRow: Row, endOffset: number): void {
    const continued = this.all.at(-1)?.generation === generation ? this.all.pop() : undefined;
    this.all.push({ generation, firstRow: continued?.firstRow ?? firstRow, endRow, endOffset });
  }

  /** A row past the last counts as in the last run. */
  of(row: Row): Run {
    return this.all[bisect(this.all.length - 1, (at) => this.all[at].endRow > row)];
  }

  /** The returned function takes back what is added until then. */
  beginDraft(): () => void {
    const kept = Math.max(0, this.all.length - 1);
    const last = this.all.slice(kept);
    return () => void this.all.splice(kept, this.all.length, ...last);
  }
}
