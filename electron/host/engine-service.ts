import { type ChannelOptions, createBirpc } from "birpc";
import type { EngineApi, EngineEvents, SourceStatus } from "../../shared/protocol.ts";
import { apiOf } from "../engine/api.ts";
import { Discovery } from "../engine/discovery/discovery.ts";
import { Engine } from "../engine/engine.ts";
import { redeem } from "../engine/exports/exports.ts";
import { Session } from "../engine/session.ts";
import type { Order } from "./engine-control.ts";
import { FRAME_MS, noticeInterval } from "./notice-interval.ts";

/** The engine as windows use it: a host says what is open, and each window asks about that over a channel of its own. */
export class EngineService {
  readonly engine = new Engine();
  readonly #discovery = new Discovery(this.engine);

  obey(order: Order): void {
    if (order.type === "open") this.engine.open(order.request).follow();
    else if (order.type === "close") void this.engine.close(order.id);
    else if (order.type === "folders") this.#discovery.setFolders(order.folders);
    else void redeem(order.ticket)?.saveAs(order.path);
  }

  /** Returns what to call when the channel has closed. */
  serve(channel: ChannelOptions): () => void {
    let timer: NodeJS.Timeout | undefined;
    let sent = { at: 0, sources: [] as SourceStatus[] };
    const tell = (): void => {
      const sources = session.sources();
      const mayWait = performance.now() < sent.at + noticeInterval(sent.sources, sources) - FRAME_MS;
      timer = mayWait ? setTimeout(tell, FRAME_MS) : undefined;
      if (mayWait) return;
      sent = { at: performance.now(), sources };
      void window.sourcesChanged(sources);
    };
    const session = new Session(this.engine, () => {
      timer ??= setTimeout(tell, Math.max(0, sent.at + FRAME_MS - performance.now()));
    });
    const window = createBirpc<EngineEvents, EngineApi>(apiOf(session, this.#discovery), {
      ...channel,
      eventNames: ["sourcesChanged"],
    });
    return () => {
      clearTimeout(timer);
      session.close();
    };
  }
}
