import { randomUUID } from "node:crypto";
import { parse } from "node:path";
import type { ExportRequest, ExportStatus } from "../../../shared/exports.ts";
import { isUrl, namedApart } from "../../../shared/model/address.ts";
import { InputError, messageOf } from "../../../shared/model/limits.ts";
import type { Engine } from "../engine.ts";
import { Pace } from "../pace.ts";
import { rootOf } from "../pages/conversations.ts";
import type { Reader } from "../pages/reader.ts";
import type { Session } from "../session.ts";
import type { Source } from "../sources/source.ts";
import { scopeOfView } from "../views/scope.ts";
import { View } from "../views/view.ts";
import type { ExportedRow, Exporter, Material, Origin } from "./exporter.ts";
import { writeWhole } from "./whole-file.ts";

const SLICE_LENGTH = 1 << 18;

export function readerOf(session: Session, source: number): Reader {
  const reader = session.reader(source);
  if (!reader) throw new InputError("the source is not open");
  return reader;
}

/** The files of all open sources. */
export function openFiles({ sources }: Engine): string[] {
  return [...sources.values()]
    .flatMap(({ request, store }) => [request.path, ...(store?.paths ?? [])])
    .filter((path) => !isUrl(path));
}

/** One export, from being asked for until it is written. It holds what its sources held when writing began. */
export class ExportJob {
  readonly ticket = randomUUID();
  readonly status: ExportStatus = { phase: "waiting", progress: 0, bytes: 0, error: null };
  readonly #session: Session;
  readonly #request: ExportRequest;
  readonly #exporter: Exporter;
  readonly #sources: Source[];
  readonly #cancelling = new AbortController();

  constructor(session: Session, request: ExportRequest, exporter: Exporter) {
    const { format } = readerOf(session, request.view.sources[0]);
    const lack = exporter.lackIn?.(format);
    if (lack) throw new InputError(`this source is read as ${format.name}, which ${lack}`);
    this.#session = session;
    this.#request = request;
    this.#exporter = exporter;
    this.#sources = request.view.sources.flatMap((id) => session.engine.sources.get(id) ?? []);
  }

  /** A suggestion, which is never the source's own name. */
  get fileName(): string {
    const [{ request, status }] = this.#sources;
    const stem = parse(readerOf(this.#session, request.id).text(status.name)).name.replace(/[^\p{L}\p{N}._-]+/gu, "-");
    return `${stem}-export.${this.#exporter.extension}`;
  }

  cancel(): void {
    this.#cancelling.abort();
  }

  /** Hands the text to whatever stores or sends it. `status` follows, to its failure if it fails. */
  async deliver(take: (text: AsyncIterable<Uint8Array>) => Promise<void>): Promise<void> {
    this.status.phase = "writing";
    try {
      await take(this.#text());
      Object.assign(this.status, { phase: "done", progress: 1 });
    } catch (error) {
      Object.assign(this.status, { phase: "failed", error: messageOf(error) });
    }
  }

  saveAs(path: string, otherSources: readonly string[] = []): Promise<void> {
    return this.deliver((text) =>
      writeWhole(path, this.ticket, text, () => [...openFiles(this.#session.engine), ...otherSources]),
    );
  }

  async *#text(): AsyncGenerator<Uint8Array> {
    const material = await this.#gather();
    let pending = "";
    const pace = new Pace();
    for (const piece of this.#exporter.write(material)) {
      pending += piece;
      if (pending.length < SLICE_LENGTH && !pace.isPauseDue) continue;
      yield this.#counted(pending);
      await pace.pause();
      this.#check(material.origins);
      pending = "";
    }
    yield this.#counted(pending);
  }

  #counted(text: string): Uint8Array {
    const bytes = Buffer.from(text);
    this.status.bytes += bytes.length;
    return bytes;
  }

  #check(origins: readonly Origin[]): void {
    this.#cancelling.signal.throwIfAborted();
    if (origins.some(({ reader }, at) => this.#sources[at].store?.index !== reader.index))
      throw new InputError("the source was read anew or closed during the export");
  }

  /** The view is one of its own, so that the user may go on to another. */
  async #searched(): Promise<View> {
    const view = new View(this.#request.view, this.#sources, () => {});
    this.#cancelling.signal.addEventListener("abort", () => view.cancel());
    await view.search.update();
    if (view.search.error !== null) throw new InputError(view.search.error);
    return view;
  }

  async #gather(): Promise<Material> {
    const { view: spec, columns = [], conversation } = this.#request;
    await Promise.all(this.#sources.filter(({ status }) => status.phase === "indexing").map((one) => one.refresh()));
    if (this.#exporter.needsFindings) await this.#session.findings.diagnose(spec.sources[0]);
    const view = await this.#searched();
    const origins = namedApart(this.#sources.map(({ status }) => status)).map(({ id, name }) => {
      const reader = readerOf(this.#session, id);
      return { name: reader.text(name), reader };
    });
    this.#check(origins);
    const [{ reader }] = origins;
    const root = conversation && rootOf(reader, conversation);
    if (conversation && root === undefined) throw new InputError("the conversation is no longer in the source");
    const { count } = view;
    const advance = (share: number): void => {
      this.status.progress = share;
    };
    function* rows(): Generator<ExportedRow> {
      const { events, steps } = reader.index;
      for (let place = 0; place < count; place++) {
        const { source, row, isContext } = view.at(place);
        if (root !== undefined && steps.conversation[events.step[row]] !== root) continue;
        advance(place / count);
        yield { origin: origins[spec.sources.indexOf(source)], row, isContext };
      }
    }
    return {
      origins,
      query: reader.text(spec.query),
      columns,
      root,
      hasContext: Boolean(spec.context),
      isMasked: !reader.isRevealed,
      rows,
      scope: () => scopeOfView(view, reader.index, spec.query),
      advance,
    };
  }
}
