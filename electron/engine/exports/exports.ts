import {
  type BundleSubject,
  EXPORT_IDS,
  type ExportChoice,
  type ExportRequest,
  type ExportStatus,
  type ExportsApi,
  type PreparedExport,
} from "../../../shared/exports.ts";
import type { SourceId } from "../../../shared/protocol.ts";
import { Reader } from "../pages/reader.ts";
import type { Session } from "../session.ts";
import { bundle } from "./bundle.ts";
import { EXPORTERS } from "./exporters.ts";
import { ExportJob, readerOf } from "./job.ts";

const prepared = new Map<string, ExportJob>();

/** For the host, which alone may say where an export goes. A ticket is good once. */
export function redeem(ticket: string): ExportJob | undefined {
  const job = prepared.get(ticket);
  prepared.delete(ticket);
  return job;
}

/** One window's exports, one at a time. */
export class Exports implements ExportsApi {
  readonly #session: Session;
  #job: ExportJob | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  exportChoices(source: SourceId): ExportChoice[] {
    const format = this.#session.reader(source)?.format;
    return EXPORT_IDS.flatMap((id) => {
      const { name, about, of, lackIn } = EXPORTERS[id];
      return format && !lackIn?.(format) ? [{ id, name, about, of }] : [];
    });
  }

  prepareExport(request: ExportRequest): PreparedExport {
    this.cancelExport();
    const job = new ExportJob(this.#session, request, EXPORTERS[request.as]);
    this.#job = job;
    prepared.set(job.ticket, job);
    return { ticket: job.ticket, fileName: job.fileName };
  }

  exportStatus(): ExportStatus | null {
    return this.#job?.status ?? null;
  }

  cancelExport(): void {
    this.#job?.cancel();
    prepared.delete(this.#job?.ticket ?? "");
    this.#job = undefined;
  }

  async bundleForModel(subject: BundleSubject): Promise<string> {
    await this.#session.findings.diagnose(subject.source);
    const { source, store, diagnosis } = readerOf(this.#session, subject.source);
    const reader = Object.assign(new Reader(source, store, false), { diagnosis });
    return bundle({ name: reader.text(this.#session.engine.sources.get(source)?.status.name ?? ""), reader }, subject);
  }
}
