import type { Format } from "../formats/format.ts";
import type { EventIndex } from "./event-index.ts";
import type { Fields } from "./json.ts";
import { known, type Status, type StepKind } from "./step.ts";
import type { Row, StepIndex } from "./tables.ts";
import type { Trace } from "./trace.ts";

/** A source as formats see it when they put it into words. Secrets are already masked, unless the user revealed them. */
export interface SourceReader {
  readonly index: EventIndex;
  readonly format: Format;
  fields(row: Row): Fields;
  /** For text that comes from the index. */
  text(original: string): string;
  /** What a database stores about a conversation beside its messages; empty for a log. */
  header(conversation: StepIndex): Fields;
  trace(conversation: StepIndex): Trace;
}

/** One step, with its records parsed on demand. */
export class StepView {
  readonly source: SourceReader;
  readonly step: StepIndex;
  /** Its number among its siblings of its kind, from 1; 0 if it was not reached through a tree. */
  readonly ordinal: number;

  constructor(source: SourceReader, step: StepIndex, ordinal = 0) {
    this.source = source;
    this.step = step;
    this.ordinal = ordinal;
  }

  get kind(): StepKind {
    return this.source.index.steps.kind[this.step] as StepKind;
  }

  get status(): Status {
    return this.source.index.steps.status[this.step] as Status;
  }

  get name(): string {
    const { symbols, steps } = this.source.index;
    const stated = steps.conversation[this.step] === this.step && this.source.format.conversations?.idOf?.(this);
    return this.source.text(stated || symbols.texts[steps.name[this.step]]);
  }

  get ending(): string {
    const { symbols, steps } = this.source.index;
    return this.source.text(symbols.texts[steps.ending[this.step]]);
  }

  get part(): number {
    return this.source.index.steps.part[this.step];
  }

  get durationMs(): number | null {
    return known(this.source.index.steps.durationMs[this.step]);
  }

  get firstRow(): Row {
    return this.source.index.steps.firstRow[this.step];
  }

  get lastRow(): Row {
    return this.source.index.steps.lastRow[this.step];
  }

  get first(): Fields {
    return this.source.fields(this.firstRow);
  }

  /** The record that ended it, which is the first one again if none has. */
  get last(): Fields {
    return this.source.fields(this.lastRow);
  }

  get conversation(): StepView {
    return new StepView(this.source, this.source.index.steps.conversation[this.step]);
  }

  get parent(): StepView {
    return new StepView(this.source, this.source.index.steps.parent[this.step]);
  }

  get header(): Fields {
    return this.source.header(this.conversation.step);
  }

  has(flag: number): boolean {
    return (this.source.index.steps.flags[this.step] & flag) !== 0;
  }

  children(): StepView[] {
    const children = this.source.trace(this.conversation.step).childrenOf(this.step);
    return children.map((child) => new StepView(this.source, child));
  }

  /** The records of one kind that are filed under this step itself, newest first. */
  *records(kind: string): Generator<Fields> {
    const { events, symbols } = this.source.index;
    const wanted = symbols.idOf(kind);
    const end = Math.max(this.lastRow, this.lastRow === this.firstRow ? this.conversation.lastRow : 0);
    for (let row = end; row >= this.firstRow; row--) {
      if (events.step[row] === this.step && events.kind[row] === wanted) yield this.source.fields(row);
    }
  }

  /** For a conversation: its newest record of one kind, under whichever step. */
  latestWithin(kind: string): Fields {
    const { events, steps, symbols } = this.source.index;
    const kinds = events.kind.subarray(this.firstRow, this.lastRow + 1);
    const wanted = symbols.find(kind) ?? -1;
    for (
      let at = wanted < 0 ? -1 : kinds.lastIndexOf(wanted);
      at >= 0;
      at = at > 0 ? kinds.lastIndexOf(wanted, at - 1) : -1
    )
      if (steps.conversation[events.step[this.firstRow + at]] === this.step)
        return this.source.fields(this.firstRow + at);
    return {};
  }

  latest(kind: string): Fields {
    return this.records(kind).next().value ?? {};
  }
}
