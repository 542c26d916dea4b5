import { StepView } from "../../shared/model/step-view.ts";
import type { StepIndex } from "../../shared/model/tables.ts";
import type { Trace } from "../../shared/model/trace.ts";
import type * as Protocol from "../../shared/protocol.ts";
import type { Engine } from "./engine.ts";
import { Findings } from "./findings/findings.ts";
import { paced } from "./pace.ts";
import { anchorOf, rowAtAnchor } from "./pages/anchors.ts";
import { clip } from "./pages/clip.ts";
import { conversationRoots, conversationRow, rootOf, stepRefOf } from "./pages/conversations.ts";
import { eventDetail, eventRow } from "./pages/events.ts";
import { messagePosition, messageRow, transcriptOf } from "./pages/messages.ts";
import { overlayPage, seek } from "./pages/overlays.ts";
import { Reader } from "./pages/reader.ts";
import { findSteps, stepDetail, stepRow, traceShape } from "./pages/traces.ts";
import { findLinkedFile } from "./sources/files/linked-file.ts";
import { Timelines } from "./timelines.ts";

function pageOf<Entry, Item>(
  entries: readonly Entry[],
  start: number,
  count: number,
  toItem: (entry: Entry) => Item,
): Protocol.Page<Item> {
  return { total: entries.length, start, items: entries.slice(start, start + count).map(toItem) };
}

/** One caller's dealings with the engine: what it may see, and the view it is looking at. */
export class Session implements Protocol.SourceApi {
  readonly timelines: Timelines;
  readonly findings: Findings;
  readonly engine: Engine;
  readonly #onChange: () => void;
  readonly #readers = new Map<Protocol.SourceId, { revision: number; reader: Reader }>();
  #isRevealed = false;
  /** Added to every source's revision, since a search's progress changes answers too. */
  #ownRevision = 0;

  constructor(engine: Engine, onChange: () => void = () => {}) {
    this.engine = engine;
    this.#onChange = onChange;
    const readerOf = (source: Protocol.SourceId): Reader | undefined => this.reader(source);
    this.timelines = new Timelines(engine, readerOf, () => this.#changed());
    this.findings = new Findings(engine, readerOf, () => this.#changed());
    engine.on("change", this.#sourcesChanged);
  }

  close(): void {
    this.engine.off("change", this.#sourcesChanged);
    this.timelines.close();
  }

  reader(id: Protocol.SourceId): Reader | undefined {
    const source = this.engine.sources.get(id);
    if (!source?.store) return undefined;
    const cached = this.#readers.get(id);
    const isCurrent = cached?.revision === source.revision && cached.reader.index === source.store.index;
    const reader = isCurrent ? cached.reader : new Reader(id, source.store, this.#isRevealed);
    if (!isCurrent) this.#readers.set(id, { revision: source.revision, reader });
    reader.diagnosis = this.findings.latest(id);
    return reader;
  }

  sources(): Protocol.SourceStatus[] {
    return [...this.engine.sources.values()].map(({ status }) => ({
      ...status,
      revision: status.revision + this.#ownRevision,
    }));
  }

  revealSecrets(isRevealed: boolean): void {
    this.#isRevealed = isRevealed;
    this.#readers.clear();
    this.#changed();
  }

  stopIndexing(source: Protocol.SourceId): void {
    this.engine.sources.get(source)?.stop();
  }

  resumeIndexing(source: Protocol.SourceId): void {
    this.engine.sources.get(source)?.resume();
  }

  event(ref: Protocol.EventRef, isWhole = false): Protocol.EventDetail | null {
    const reader = this.reader(ref.source);
    const row = reader?.store.rowAt(ref);
    if (!reader || row === undefined) return null;
    const detail = eventDetail(reader, row);
    return isWhole ? { ...detail, isClipped: false } : clip(detail);
  }

  anchorOf(ref: Protocol.EventRef): Protocol.Anchor | null {
    const reader = this.reader(ref.source);
    const row = reader?.store.rowAt(ref);
    return reader && row !== undefined ? anchorOf(reader, row) : null;
  }

  anchored(anchors: (Protocol.Anchor & { source: Protocol.SourceId })[]): (Protocol.EventRow | null)[] {
    return anchors.map((anchor) => {
      const reader = this.reader(anchor.source);
      const row = reader && rowAtAnchor(reader, anchor);
      return reader && row !== undefined ? eventRow(reader, row) : null;
    });
  }

  stepOf(ref: Protocol.EventRef): Protocol.StepRef | null {
    const reader = this.reader(ref.source);
    const step = reader?.index.events.step[reader.store.rowAt(ref) ?? -1];
    return reader && step ? stepRefOf(reader, step) : null;
  }

  eventOf(ref: Protocol.StepRef): Protocol.EventRef | null {
    return this.#atStep(ref, (reader, _trace, step) => {
      const row = reader.index.steps.firstRow[step];
      return row < reader.index.events.length ? reader.refOf(row) : null;
    });
  }

  conversations(source: Protocol.SourceId, start: number, count: number): Protocol.ConversationsPage {
    const reader = this.reader(source);
    const page = pageOf(reader ? conversationRoots(reader) : [], start, count, (root) =>
      conversationRow(reader as Reader, root),
    );
    return { ...page, remark: reader?.format.conversations?.remark?.(reader.index) || null };
  }

  trace(ref: Protocol.ConversationRef): Protocol.TraceShape | null {
    return this.#inTrace(ref, (reader, { root }) => traceShape(reader, root, this.#elsewhere(reader, ref)));
  }

  stepRows(ref: Protocol.ConversationRef, steps: number[]): Protocol.StepRow[] {
    const inTrace = (trace: Trace): StepIndex[] =>
      steps.map((step) => trace.root + step).filter((step) => trace.has(step));
    return this.#inTrace(ref, (reader, trace) => inTrace(trace).map((step) => stepRow(reader, trace, step))) ?? [];
  }

  step(ref: Protocol.StepRef, isWhole = false): Protocol.StepDetail | null {
    return this.#atStep(ref, (reader, trace, step) => {
      const detail = stepDetail(reader, trace, step);
      return isWhole ? { ...detail, isClipped: false } : clip(detail);
    });
  }

  messages(ref: Protocol.ConversationRef, start: number, count: number): Protocol.Page<Protocol.MessageRow> {
    const page = this.#inTrace(ref, (reader, { root }) =>
      pageOf(transcriptOf(reader, root), start, count, (entry) => messageRow(reader, root, entry)),
    );
    return page ?? { total: 0, start, items: [] };
  }

  messagePosition(ref: Protocol.StepRef): number | null {
    return this.#atStep(ref, messagePosition);
  }

  async findSteps(ref: Protocol.ConversationRef, text: string): Promise<number[]> {
    const isWanted = (reader: Reader) => (): boolean => this.reader(ref.source)?.index === reader.index;
    return (await this.#inTrace(ref, (reader, trace) => paced(findSteps(reader, trace, text), isWanted(reader)))) ?? [];
  }

  openLinkedFile(ref: Protocol.StepRef): boolean {
    const linked = this.#atStep(ref, (reader, _trace, step) =>
      reader.conversations.linkedFile?.(new StepView(reader, step)),
    );
    const path = linked && findLinkedFile(linked, this.engine.sources.get(ref.source)?.request.path ?? "");
    if (path) this.engine.emit("wantsOpened", path);
    return Boolean(path);
  }

  overlay(
    ref: Protocol.ConversationRef,
    at: Protocol.EventRef | null,
    focus: number | null,
  ): Protocol.OverlayPage | null {
    const reader = this.reader(ref.source);
    const root = reader && rootOf(reader, ref);
    return reader && root !== undefined
      ? overlayPage(reader, root, at ? reader.store.rowAt(at) : undefined, focus)
      : null;
  }

  seekOverlay(ref: Protocol.ConversationRef, moment: Protocol.OverlayMoment): Protocol.EventRef | null {
    const reader = this.reader(ref.source);
    const root = reader && rootOf(reader, ref);
    if (reader?.format.overlay?.from !== "events" || root === undefined) return null;
    const row = seek(reader, reader.format.overlay, root, moment);
    return row === undefined ? null : reader.refOf(row);
  }

  #elsewhere({ index }: Reader, ref: Protocol.ConversationRef): Protocol.ConversationRef[] {
    const id = index.symbols.texts[ref.conversation];
    return [...this.engine.sources].flatMap(([source, { store }]) => {
      const conversation = source !== ref.source && store?.index.symbols.find(id);
      return conversation && store?.index.conversations.has(conversation) ? [{ source, conversation }] : [];
    });
  }

  #inTrace<Answer>(ref: Protocol.ConversationRef, answer: (reader: Reader, trace: Trace) => Answer): Answer | null {
    const reader = this.reader(ref.source);
    const root = reader && rootOf(reader, ref);
    return reader && root !== undefined ? answer(reader, reader.trace(root)) : null;
  }

  #atStep<Answer>(
    ref: Protocol.StepRef,
    answer: (reader: Reader, trace: Trace, step: StepIndex) => Answer,
  ): Answer | null {
    return this.#inTrace(ref, (reader, trace) => {
      const step = trace.root + ref.step;
      return trace.has(step) ? answer(reader, trace, step) : null;
    });
  }

  #changed(): void {
    this.#ownRevision++;
    this.#onChange();
  }

  readonly #sourcesChanged = (): void => {
    for (const id of this.#readers.keys()) if (!this.engine.sources.has(id)) this.#readers.delete(id);
    this.timelines.sourcesChanged();
    this.findings.sourcesChanged();
    this.#onChange();
  };
}
