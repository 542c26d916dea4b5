import type { Draft, Tallies } from "./draft.ts";
import { HashIndex } from "./hash-index.ts";
import type { Level } from "./level.ts";
import { type ReportedUsage, Status, StepFlag, StepKind } from "./step.ts";
import { type SymbolId, Symbols } from "./symbols.ts";
import { Positions, Table } from "./table.ts";
import {
  ClueTable,
  EventFlag,
  EventTable,
  NO_STEP,
  Pricing,
  type Row,
  type StepIndex,
  StepTable,
  UsageTable,
} from "./tables.ts";
import { DAY_MS } from "./units.ts";

const MAX_RESERVED_ROWS = 32_000_000;
/** Unlike room for rows, this takes memory at once. */
const MAX_RESERVED_KEYS = 1_000_000;
const MAX_UNTIMED_RUN = 50;
const MAX_ELAPSED_MS = 365 * DAY_MS;

/** A format of large logs gives the symbol, which it has looked up once. */
export type Name = string | SymbolId;

/** All of an index but its columns, as plain data. */
export interface IndexFacts extends Tallies {
  texts: string[];
  conversations: Map<SymbolId, StepIndex>;
  draft: Draft | undefined;
  /** For each of `parts`. */
  sizes: number[];
}

/**
 * All that is kept in memory about one source. Folds change it through these methods only, so that the effect of a
 * record that is still being written can be taken back.
 */
export class EventIndex {
  readonly events: EventTable;
  readonly steps = new StepTable();
  readonly usage = new UsageTable();
  readonly clues = new ClueTable();
  readonly symbols: Symbols;
  /** Root steps by conversation id, in order of first appearance. */
  conversations = new Map<SymbolId, StepIndex>();
  /** Rows from which earlier verdicts on events no longer hold, in the order that this came about. */
  readonly revisions = new Positions();
  unparsed = 0;
  asides = 0;
  /** Whether a zone had to be assumed for any time. */
  hasBareTimes = false;
  /** Tables that a format keeps for itself. */
  readonly #ownTables = new Map<new () => Table, Table>();
  readonly #stepsByKey = new HashIndex();
  #draft: Draft | undefined;

  constructor(symbols: Symbols = new Symbols(), events: EventTable = new EventTable()) {
    this.symbols = symbols;
    this.events = events;
    // Entry 0 is NO_STEP.
    this.steps.add();
  }

  /** Its columns are still to be filled. */
  static from({ texts, sizes, draft, ...counted }: IndexFacts): EventIndex {
    const index = Object.assign(new EventIndex(new Symbols(texts)), counted);
    index.#draft = draft;
    for (const [at, part] of index.parts.entries()) if (part instanceof Table) part.adopt(sizes[at]);
    return index;
  }

  /** All that holds columns, where the format keeps no table of its own. */
  get parts(): (Table | HashIndex)[] {
    const byHash = [this.#stepsByKey, this.symbols.idsByHash];
    return [this.events, this.steps, this.usage, this.clues, ...byHash, ...byHash.map(({ entries }) => entries)];
  }

  get facts(): IndexFacts {
    const { symbols, conversations } = this;
    const sizes = this.parts.map((part) => (part instanceof Table ? part.length : 0));
    return { texts: symbols.texts, conversations, draft: this.#draft, sizes, ...this.#tallies };
  }

  /** Makes room for this many times what it holds, which spares the columns being copied as they grow. */
  reserve(factor: number): void {
    for (const table of [this.events, this.steps, this.usage, this.clues])
      table.reserve(Math.min(table.length * factor * 1.5, MAX_RESERVED_ROWS));
    this.#stepsByKey.reserve(Math.min(this.#stepsByKey.size * factor, MAX_RESERVED_KEYS));
  }

  /** An index of the same events with no steps yet. This one's steps no longer fit them. */
  withoutSteps(): EventIndex {
    this.events.step.fill(NO_STEP, 0, this.events.length);
    return Object.assign(new EventIndex(this.symbols, this.events), this.#tallies);
  }

  /** For a format that links its records once they are all there. A draft takes back added entries, but no changes. */
  ownTable<Own extends Table>(Kind: new () => Own): Own {
    if (!this.#ownTables.has(Kind)) this.#ownTables.set(Kind, new Kind());
    return this.#ownTables.get(Kind) as Own;
  }

  addEvent(offset: number, line: number): Row {
    const { events } = this;
    events.prepare(1);
    const row = events.length++;
    events.place(row, offset, line);
    return row;
  }

  classify(row: Row, kind: Name, level: Level, time: number): void {
    const { events } = this;
    events.kind[row] = this.#idOf(kind);
    events.level[row] = level;
    events.time[row] = time;
  }

  markUnparsed(row: Row): void {
    this.events.kind[row] = this.symbols.idOf("unparsed");
    this.events.flags[row] |= EventFlag.Unparsed;
    this.unparsed++;
  }

  markAside(row: Row): void {
    this.events.flags[row] |= EventFlag.Aside;
    this.asides++;
  }

  /** Files an event under a step. */
  attach(row: Row, step: StepIndex): void {
    const { events, steps } = this;
    if (this.#draft) this.#note(this.#draft, events, row);
    if (row < events.length - 1) this.revisions.push(row);
    events.step[row] = step;
    const conversation = steps.conversation[step];
    if (conversation === NO_STEP || steps.lastRow[conversation] >= row) return;
    this.#willChange(conversation);
    steps.lastRow[conversation] = row;
  }

  /** The root step of a conversation, which begins at `row` if it is new. */
  conversation(id: SymbolId, row: Row): StepIndex {
    return this.conversations.get(id) ?? this.#addConversation(id, row);
  }

  /** Starts a step at an event, and files the event under it. */
  open(kind: StepKind, parent: StepIndex, row: Row, name: SymbolId = 0, flags = 0): StepIndex {
    const { steps } = this;
    const step = steps.add();
    steps.kind[step] = kind;
    steps.parent[step] = parent;
    steps.conversation[step] = kind === StepKind.Conversation ? step : steps.conversation[parent];
    steps.firstRow[step] = row;
    steps.lastRow[step] = row;
    steps.name[step] = name;
    steps.start[step] = this.events.time[row];
    steps.durationMs[step] = Number.NaN;
    steps.status[step] = Status.Unfinished;
    steps.flags[step] = flags | StepFlag.Open | (this.events.flags[row] & EventFlag.Inferred ? StepFlag.Inferred : 0);
    this.attach(row, step);
    return step;
  }

  /** Ends a step at an event, which takes on the step's status and duration. */
  close(
    step: StepIndex,
    row: Row,
    status: Status,
    ending: Name = 0,
    durationMs: number = this.elapsed(step, row),
  ): void {
    const { events, steps } = this;
    if (step === NO_STEP) return;
    this.attach(row, step);
    this.settle(step, status, ending);
    steps.lastRow[step] = row;
    steps.durationMs[step] = durationMs;
    events.durationMs[row] = durationMs;
    events.status[row] = status;
  }

  /** Adds a step that was logged once, when it had already ended. */
  addFinished(
    kind: StepKind,
    parent: StepIndex,
    row: Row,
    name: SymbolId,
    status: Status,
    durationMs: number,
  ): StepIndex {
    const step = this.open(kind, parent, row, name, kind === StepKind.Tool ? StepFlag.ToolCall : 0);
    if (durationMs > 0) this.steps.start[step] -= durationMs;
    this.close(step, row, status, 0, durationMs);
    return step;
  }

  /** Gives a step its outcome without an event of its own, as when what holds it has ended. */
  settle(step: StepIndex, status: Status, ending: Name = 0): void {
    if (step === NO_STEP) return;
    this.#willChange(step);
    // An open step has no ending and most never get one, and memory that is never touched costs nothing.
    if (ending || (!this.isOpen(step) && this.steps.ending[step] !== 0)) this.steps.ending[step] = this.#idOf(ending);
    this.steps.status[step] = status;
    this.steps.flags[step] &= ~StepFlag.Open;
  }

  /** Takes back an end that turned out to be another step's. */
  reopen(step: StepIndex): void {
    const { steps } = this;
    this.#willChange(step);
    steps.status[step] = Status.Unfinished;
    steps.flags[step] |= StepFlag.Open;
    steps.ending[step] = 0;
    steps.lastRow[step] = steps.firstRow[step];
    steps.durationMs[step] = Number.NaN;
  }

  /** Sets one column of a step. */
  amend(step: StepIndex, column: "kind" | "name" | "part" | "flags" | "start" | "durationMs", value: number): void {
    this.#willChange(step);
    this.steps[column][step] = value;
  }

  setFlag(step: StepIndex, flag: number, isSet = true): void {
    const flags = this.steps.flags[step];
    this.amend(step, "flags", isSet ? flags | flag : flags & ~flag);
  }

  /** Lets a step reach to an event that is filed elsewhere. */
  extend(step: StepIndex, row: Row): void {
    this.#willChange(step);
    this.steps.lastRow[step] = row;
    this.steps.durationMs[step] = this.elapsed(step, row);
  }

  isOpen(step: StepIndex): boolean {
    return (this.steps.flags[step] & StepFlag.Open) !== 0;
  }

  /** The time of an event, or for one that has none, such as a panic, of the last before it that has. */
  timeNear(row: Row): number {
    let timed = row;
    while (timed > Math.max(0, row - MAX_UNTIMED_RUN) && Number.isNaN(this.events.time[timed])) timed--;
    return this.events.time[timed];
  }

  /** NaN where the clock went backwards, or leapt years ahead: that is no duration. */
  elapsed(step: StepIndex, row: Row): number {
    const elapsed = this.events.time[row] - this.steps.start[step];
    return elapsed >= 0 && elapsed < MAX_ELAPSED_MS ? Math.round(elapsed * 1000) / 1000 : Number.NaN;
  }

  /** Hangs a step, with all below it, under a parent that became known later. */
  move(step: StepIndex, parent: StepIndex, flags = 0): void {
    const { steps } = this;
    this.#willChange(step);
    steps.parent[step] = parent;
    steps.flags[step] |= flags;
    if (steps.kind[step] === StepKind.Conversation) return;
    this.revisions.push(
      steps.part[step] > 0 ? Math.min(steps.part[step] - 1, steps.firstRow[step]) : steps.firstRow[step],
    );
    const moved = new Set([step]);
    for (let later = step; later < steps.length; later++) {
      if (later !== step && !moved.has(steps.parent[later])) continue;
      moved.add(later);
      this.#willChange(later);
      steps.conversation[later] = steps.conversation[parent];
    }
  }

  /** Returns the entry. NaN will do for an unknown figure. */
  addUsage(step: StepIndex, used: ReportedUsage, ordinal = 0): number {
    const { usage } = this;
    const entry = usage.add();
    usage.step[entry] = step;
    if (ordinal > 0) usage.ordinal[entry] = ordinal;
    this.#writeUsage(entry, used);
    return entry;
  }

  replaceUsage(entry: number, used: ReportedUsage): void {
    if (this.#draft) this.#note(this.#draft, this.usage, entry);
    this.usage.pricing[entry] = Pricing.Pending;
    this.#writeUsage(entry, used);
  }

  #writeUsage(entry: number, used: ReportedUsage): void {
    const { usage } = this;
    if (used.model) usage.model[entry] = used.model;
    if (used.hourWrite) usage.hourWrite[entry] = used.hourWrite;
    usage.input[entry] = used.input ?? Number.NaN;
    usage.cacheRead[entry] = used.cacheRead ?? Number.NaN;
    usage.cacheWrite[entry] = used.cacheWrite ?? Number.NaN;
    usage.output[entry] = used.output ?? Number.NaN;
    usage.costUsd[entry] = used.costUsd ?? Number.NaN;
  }

  addClue(rule: Name, row: Row, { step = NO_STEP, item = 0, detail = 0 } = {}): void {
    const { clues } = this;
    const clue = clues.add();
    clues.rule[clue] = this.#idOf(rule);
    clues.row[clue] = row;
    clues.step[clue] = step;
    clues.item[clue] = item;
    clues.detail[clue] = detail;
  }

  /** Makes a step findable by the hash of its id. */
  remember(key: number, step: StepIndex): void {
    if (Number.isNaN(key)) return;
    this.#draft?.keys.push([key, this.recall(key)]);
    this.#stepsByKey.set(key, step);
  }

  /** Says that keys with these low bits are about to be recalled. */
  expect(keys: Int32Array): void {
    this.#stepsByKey.fetch(keys);
  }

  recall(key: number): StepIndex {
    return this.#stepsByKey.get(key);
  }

  /** How many events are there for good. */
  get settledEvents(): number {
    return this.#draft?.lengths[0] ?? this.events.length;
  }

  /** Changes are recorded from now on, so that they can be taken back. */
  beginDraft(): void {
    const lengths = this.#tables.map(({ length }) => length);
    this.#draft = { lengths, tallies: this.#tallies, entries: [], keys: [], conversations: [] };
  }

  dropDraft(): void {
    if (!this.#draft) return;
    const { lengths, tallies, entries, keys, conversations } = this.#draft;
    this.#draft = undefined;
    const tables = this.#tables;
    for (const { table, position, values } of entries.toReversed()) tables[table].restore(position, values);
    for (const [key, step] of keys.toReversed()) this.#stepsByKey.set(key, step);
    for (const id of conversations) this.conversations.delete(id);
    for (const [at, table] of tables.entries()) table.truncate(lengths[at] ?? 0);
    Object.assign(this, tallies);
    this.revisions.push(this.events.length);
  }

  get #tables(): Table[] {
    return [this.events, this.steps, this.usage, this.clues, ...this.#ownTables.values()];
  }

  get #tallies(): Tallies {
    const { unparsed, asides, hasBareTimes } = this;
    return { unparsed, asides, hasBareTimes };
  }

  #addConversation(id: SymbolId, row: Row): StepIndex {
    const root = this.open(StepKind.Conversation, NO_STEP, row, id);
    this.settle(root, Status.Unknown);
    this.#draft?.conversations.push(id);
    this.conversations.set(id, root);
    return root;
  }

  #idOf(name: Name): SymbolId {
    return typeof name === "string" ? this.symbols.idOf(name) : name;
  }

  #willChange(step: StepIndex): void {
    if (this.#draft) this.#note(this.#draft, this.steps, step);
  }

  #note({ entries }: Draft, table: Table, position: number): void {
    entries.push({ table: this.#tables.indexOf(table), position, values: table.valuesAt(position) });
  }
}
