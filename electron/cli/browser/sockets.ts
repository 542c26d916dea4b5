import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type ChannelOptions, createBirpc } from "birpc";
import { type WebSocket, WebSocketServer } from "ws";
import type { CommonRequests, HostEvents } from "../../../shared/host.ts";
import { fromWire, toWire } from "../../../shared/wire.ts";
import { AppHost } from "../../host/app-host.ts";
import { EngineControl } from "../../host/engine-control.ts";
import { EngineService } from "../../host/engine-service.ts";

/** A page only asks questions. */
const MAX_MESSAGE_BYTES = 4 << 20;

function channelOver(socket: WebSocket): ChannelOptions {
  return {
    post: (message) => socket.send(toWire(message)),
    on(listener) {
      socket.on("message", async (data) => {
        try {
          await listener(fromWire(data.toString()));
        } catch {
          socket.close(1007);
        }
      });
    },
  };
}

/** Each page has one socket to the host and one to the engine, in place of the app's IPC and port. */
export class Sockets {
  readonly #service = new EngineService();
  readonly #pages = new Set<HostEvents>();
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  readonly host: AppHost = new AppHost(new EngineControl((order) => this.#service.obey(order)), () => {
    for (const page of this.#pages) page.receive({ type: "state", state: this.host.state });
  });

  constructor() {
    this.#service.engine.on("wantsOpened", (path) => this.host.workspace.openSource(path));
  }

  accept(name: string, request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      const channel = channelOver(socket);
      socket.on("error", () => socket.terminate());
      socket.on("close", name === "engine" ? this.#service.serve(channel) : this.#serveHost(channel));
    });
  }

  #serveHost(channel: ChannelOptions): () => void {
    // Without a prototype, so that no inherited name can be called.
    const requests: CommonRequests = Object.setPrototypeOf(this.host.requests, null);
    const page = createBirpc<HostEvents, CommonRequests>(requests, { ...channel, eventNames: ["receive"] });
    this.#pages.add(page);
    return () => this.#pages.delete(page);
  }
}
