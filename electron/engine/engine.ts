import { EventEmitter } from "node:events";
import type { SourceId, SourceRequest } from "../../shared/protocol.ts";
import { type CacheOptions, IndexCache } from "./cache/index-cache.ts";
import type { Scanning } from "./sources/indexer.ts";
import { Source } from "./sources/source.ts";
import { WorkerPool } from "./workers/pool.ts";

interface EngineOptions {
  /** The bundled `workers/worker.ts`, where it is not beside the running script. */
  workerScript?: URL;
  chunkBytes?: number;
  cache?: CacheOptions;
}

/** The open sources. Callers ask about them through a `Session`. */
export class Engine extends EventEmitter<{ change: []; wantsOpened: [path: string] }> {
  readonly sources = new Map<SourceId, Source>();
  readonly scanning: Scanning;

  constructor({ workerScript, chunkBytes = 4 << 20, cache }: EngineOptions = {}) {
    super();
    // Every session listens, and a command may have one for each of many files.
    this.setMaxListeners(0);
    this.scanning = { pool: new WorkerPool(workerScript), chunkBytes, cache: new IndexCache(cache) };
  }

  /** Nothing is read until the source is refreshed or followed. One with the same id is replaced. */
  open(request: SourceRequest): Source {
    const replaced = this.sources.get(request.id);
    const source = new Source(request, this.scanning, () => this.emit("change"));
    source.revision = (replaced?.revision ?? 0) + 1;
    this.sources.set(request.id, source);
    void replaced?.close();
    this.emit("change");
    return source;
  }

  /** Keeps new lines out of these sources while work that pauses reads them, so that its figures are of one moment. */
  whileStill<Result>(ids: readonly SourceId[], work: () => Promise<Result>): Promise<Result> {
    // Taken always in one order, two such works cannot wait for each other.
    const [first, ...others] = [...new Set(ids)].sort();
    if (first === undefined) return work();
    const inner = (): Promise<Result> => this.whileStill(others, work);
    return this.sources.get(first)?.inTurn(inner) ?? inner();
  }

  async close(id: SourceId): Promise<void> {
    const source = this.sources.get(id);
    this.sources.delete(id);
    this.emit("change");
    await source?.close();
  }

  async shutDown(): Promise<void> {
    await Promise.all([...this.sources.keys()].map((id) => this.close(id)));
    await this.scanning.cache?.finishWriting();
    await this.scanning.pool.close();
  }
}
