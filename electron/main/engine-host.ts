import { join } from "node:path";
import { MessageChannelMain, type UtilityProcess, utilityProcess, type WebContents } from "electron";
import { CHANNELS, type EngineHealth } from "../../shared/host.ts";
import type { SourceId, SourceRequest } from "../../shared/protocol.ts";
import { discardDraft } from "../engine/exports/whole-file.ts";

export type Order =
  | { type: "open"; request: SourceRequest }
  | { type: "close"; id: SourceId }
  | { type: "folders"; folders: string[] }
  | { type: "export"; ticket: string; path: string }
  | { type: "serve" };

/** A source that kills the engine would kill it again, so after this many deaths in this time the user decides. */
const MAX_DEATHS = 3;
const DEATHS_WITHIN_MS = 60_000;

/** Owns the engine's process and the list of open sources, which outlives it. */
export class EngineHost {
  health: EngineHealth = "running";
  readonly sources = new Map<SourceId, SourceRequest>();
  /** Those whose sources the window may list. */
  folders: string[] = [];
  readonly #onChange: () => void;
  readonly #onWantsOpened: (path: string) => void;
  #process: UtilityProcess | undefined;
  #deaths: number[] = [];
  #discardExport: (() => void) | undefined;

  constructor(onChange: () => void, onWantsOpened: (path: string) => void) {
    this.#onWantsOpened = onWantsOpened;
    this.#onChange = onChange;
  }

  start(): void {
    if (this.#process) return;
    const child = utilityProcess.fork(join(import.meta.dirname, "engine.cjs"), [], { serviceName: "Turnscope engine" });
    this.#process = child;
    child.on("message", this.#onWantsOpened);
    child.once("spawn", () => this.#report("running"));
    child.once("exit", () => this.#process === child && this.#recover());
    this.setFolders(this.folders);
    for (const request of this.sources.values()) this.#send({ type: "open", request });
  }

  stop(): void {
    const child = this.#process;
    this.#process = undefined;
    child?.kill();
    this.#discardExport?.();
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

  saveExport(ticket: string, path: string): void {
    this.#discardExport = () => discardDraft(path, ticket);
    this.#send({ type: "export", ticket, path });
  }

  /** Pages go straight from the engine to the window, never through this process. */
  connect(window: WebContents): void {
    const { port1, port2 } = new MessageChannelMain();
    this.#process?.postMessage({ type: "serve" } satisfies Order, [port1]);
    window.postMessage(CHANNELS.port, null, [port2]);
  }

  #send(order: Order): void {
    this.#process?.postMessage(order);
  }

  #recover(): void {
    this.#discardExport?.();
    this.#process = undefined;
    this.#deaths = [...this.#deaths.filter((time) => Date.now() - time < DEATHS_WITHIN_MS), Date.now()];
    this.#report(this.#deaths.length < MAX_DEATHS ? "restarting" : "failed");
    if (this.health === "restarting") this.start();
  }

  #report(health: EngineHealth): void {
    this.health = health;
    this.#onChange();
  }
}
