import { join } from "node:path";
import { MessageChannelMain, type UtilityProcess, utilityProcess, type WebContents } from "electron";
import { CHANNELS, type EngineHealth } from "../../shared/host.ts";
import { discardDraft } from "../engine/exports/whole-file.ts";
import { EngineControl, type Order } from "../host/engine-control.ts";

/** A source that kills the engine would kill it again, so after this many deaths in this time the user decides. */
const MAX_DEATHS = 3;
const DEATHS_WITHIN_MS = 60_000;

/** Owns the engine's process, and starts another when it dies. */
export class EngineHost {
  readonly control: EngineControl = new EngineControl((order) => this.#process?.postMessage(order));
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
    this.control.repeatOrders();
  }

  stop(): void {
    const child = this.#process;
    this.#process = undefined;
    child?.kill();
    this.#discardExport?.();
  }

  saveExport(ticket: string, path: string): void {
    this.#discardExport = () => discardDraft(path, ticket);
    this.#process?.postMessage({ type: "export", ticket, path } satisfies Order);
  }

  /** Pages go straight from the engine to the window, never through this process. */
  connect(window: WebContents): void {
    const { port1, port2 } = new MessageChannelMain();
    this.#process?.postMessage(null, [port1]);
    window.postMessage(CHANNELS.port, null, [port2]);
  }

  #recover(): void {
    this.#discardExport?.();
    this.#process = undefined;
    this.#deaths = [...this.#deaths.filter((time) => Date.now() - time < DEATHS_WITHIN_MS), Date.now()];
    this.#report(this.#deaths.length < MAX_DEATHS ? "restarting" : "failed");
    if (this.control.health === "restarting") this.start();
  }

  #report(health: EngineHealth): void {
    this.control.health = health;
    this.#onChange();
  }
}
