import type { Conversations, Format } from "../../../shared/formats/format.ts";
import type { EventIndex } from "../../../shared/model/event-index.ts";
import type { Fields } from "../../../shared/model/json.ts";
import type { Row, StepIndex } from "../../../shared/model/tables.ts";
import { Trace } from "../../../shared/model/trace.ts";
import type { EventRef, EventRow, SourceId } from "../../../shared/protocol.ts";
import type { RuleSource } from "../../../shared/rules/rule.ts";
import { maskFields, maskText } from "../../../shared/secrets/mask.ts";
import type { Diagnosis } from "../findings/diagnosis.ts";
import type { Store } from "../sources/store.ts";
import { largeRecord } from "./large-records.ts";
import { maskedFields, maskedRaw } from "./masked-record.ts";

const CACHED_RECORDS = 1000;

/**
 * One source at one moment, as one caller may see it. All text leaves the engine through here, and is masked here,
 * before anything is cut or summarized, so that no part of a secret can survive in a summary.
 */
export class Reader implements RuleSource {
  readonly source: SourceId;
  readonly store: Store;
  readonly index: EventIndex;
  readonly format: Format;
  readonly isRevealed: boolean;
  /** What the rules have found so far, if the caller has set them to work. */
  diagnosis: Diagnosis | undefined;
  readonly #fields = new Map<Row, Fields>();
  readonly #remembered = new Map<string, unknown>();

  constructor(source: SourceId, store: Store, isRevealed: boolean) {
    this.source = source;
    this.store = store;
    this.index = store.index;
    this.format = store.format;
    this.isRevealed = isRevealed;
  }

  /** Only formats with conversations have steps to ask about. */
  get conversations(): Conversations {
    return this.format.conversations as Conversations;
  }

  fields(row: Row): Fields {
    const large = largeRecord(this.store, row, this.isRevealed);
    if (large) {
      large.fields ??= this.#readFields(row);
      return large.fields;
    }
    let fields = this.#fields.get(row);
    if (!fields) {
      if (!(row < this.index.events.length)) return {};
      fields = this.#readFields(row);
      if (this.#fields.size === CACHED_RECORDS) this.#fields.clear();
      this.#fields.set(row, fields);
    }
    return fields;
  }

  raw(row: Row): string {
    if (this.isRevealed) return this.store.raw(row);
    const record: { raw?: string } = largeRecord(this.store, row, false) ?? {};
    record.raw ??= maskedRaw(this.store, row);
    return record.raw;
  }

  header(conversation: StepIndex): Fields {
    const header = this.store.header(conversation);
    return this.isRevealed ? header : maskFields(header);
  }

  /** For text that comes from the index: names, kinds and ids. */
  text(original: string): string {
    return this.isRevealed ? original : maskText(original);
  }

  /** How a row is cited. */
  lineOf(row: Row): Pick<EventRow, "line" | "file"> {
    const file = this.store.fileOf(row);
    return { line: this.index.events.lineOf(row) || null, file: file && this.text(file) };
  }

  refOf(row: Row): EventRef {
    const { generation, offset } = this.store.placeOf(row);
    return { source: this.source, generation, offset };
  }

  trace(conversation: StepIndex): Trace {
    return this.remember(`trace ${conversation}`, () => new Trace(this.index.steps, conversation));
  }

  /** Keeps what was derived from the index, for as long as the index stays as it is. */
  remember<Value>(key: string, derive: () => Value): Value {
    if (!this.#remembered.has(key)) this.#remembered.set(key, derive());
    return this.#remembered.get(key) as Value;
  }

  #readFields(row: Row): Fields {
    return this.isRevealed ? this.store.fields(row) : maskedFields(this.store, row);
  }
}
