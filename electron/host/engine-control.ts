import type { EngineHealth } from "../../shared/host.ts";
import type { SourceId, SourceRequest } from "../../shared/protocol.ts";

export type Order =
  | { type: "open"; request: SourceRequest }
  | { type: "close"; id: SourceId }
  | { type: "folders"; folders: string[] }
  | { type: "export"; ticket: string; path: string };

/** What the engine has been told to read, which outlives the engine. */
export class EngineControl {
  health: EngineHealth = "running";
  readonly sources = new Map<SourceId, SourceRequest>();
  /** Those whose sources the window may list. */
  folders: string[] = [];
  readonly #send: (order: Order) => void;

  constructor(send: (order: Order) => void) {
    this.#send = send;
  }

  open(request: SourceRequest): void {
    this.sources.set(request.id, request);
    this.#send({ type: "open", request });
  }

  close(id: SourceId): void {
    this.sources.delete(id);
    this.#send({ type: "close", id });
  }

  setFolders(folders: string[]): void {
    this.folders = folders;
    this.#send({ type: "folders", folders });
  }

  /** For an engine that has just started. */
  repeatOrders(): void {
    this.setFolders(this.folders);
    for (const request of this.sources.values()) this.open(request);
  }
}
