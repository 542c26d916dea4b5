// The entry of the utility process. Main says which sources are open; each window gets a port of its own.

import { createBirpc } from "birpc";
import type { MessagePortMain } from "electron";
import type { EngineApi, EngineEvents, SourceStatus } from "../../shared/protocol.ts";
import { apiOf } from "../engine/api.ts";
import { Discovery } from "../engine/discovery/discovery.ts";
import { Engine } from "../engine/engine.ts";
import { redeem } from "../engine/exports/exports.ts";
import { Session } from "../engine/session.ts";
import type { Order } from "./engine-host.ts";

/** However fast a log grows, a window hears of it about once a frame. */
const NOTICE_INTERVAL_MS = 16;
/** Each notice has the window ask and draw again, with time that reading the source could use. */
const PROGRESS_INTERVAL_MS = 250;

const engine = new Engine();
const discovery = new Discovery(engine);

/** Whether a source that already shows rows is still being read, and nothing else has happened. */
function isOnlyProgress(before: SourceStatus[], now: SourceStatus[]): boolean {
  const isAsBefore = ({ id, phase, events }: SourceStatus, at: number): boolean =>
    id === before[at].id &&
    phase === before[at].phase &&
    (phase === "indexing" ? before[at].events > 0 : events === before[at].events);
  return now.length === before.length && now.every(isAsBefore) && now.some(({ phase }) => phase === "indexing");
}

function serve(port: MessagePortMain): void {
  let timer: NodeJS.Timeout | undefined;
  let sent = { at: 0, sources: [] as SourceStatus[] };
  const tell = (): void => {
    const sources = session.sources();
    const mayWait = isOnlyProgress(sent.sources, sources) && performance.now() < sent.at + PROGRESS_INTERVAL_MS;
    timer = mayWait ? setTimeout(tell, NOTICE_INTERVAL_MS) : undefined;
    if (mayWait) return;
    sent = { at: performance.now(), sources };
    void window.sourcesChanged(sources);
  };
  const session = new Session(engine, () => {
    timer ??= setTimeout(tell, Math.max(0, sent.at + NOTICE_INTERVAL_MS - performance.now()));
  });
  const window = createBirpc<EngineEvents, EngineApi>(apiOf(session, discovery), {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on("message", ({ data }) => listener(data)),
    eventNames: ["sourcesChanged"],
  });
  port.on("close", () => {
    clearTimeout(timer);
    session.close();
  });
  port.start();
}

process.parentPort.on("message", ({ data, ports }) => {
  const order: Order = data;
  if (order.type === "open") engine.open(order.request).follow();
  else if (order.type === "close") void engine.close(order.id);
  else if (order.type === "folders") discovery.setFolders(order.folders);
  else if (order.type === "export") void redeem(order.ticket)?.saveAs(order.path);
  else serve(ports[0]);
});
engine.on("wantsOpened", (path) => process.parentPort.postMessage(path));
