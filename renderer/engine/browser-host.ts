import { createBirpc } from "birpc";
import {
  CHANNELS,
  type CommonRequests,
  HOST_REQUESTS,
  type Host,
  type HostEvents,
  type HostMessage,
  type HostRequests,
  type HostState,
  type Remote,
} from "../../shared/host.ts";
import { fromWire, toWire } from "../../shared/wire.ts";

/** Returns how to send. Messages wait until the socket is open. */
function openSocket(
  name: string,
  onMessage: (message: unknown) => void,
  onClose: () => void,
): (message: unknown) => void {
  const socket = new WebSocket(new URL(name, location.href));
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.addEventListener("message", ({ data }) => onMessage(fromWire(data)));
  socket.addEventListener("close", onClose);
  return (message) => void opened.then(() => socket.readyState === WebSocket.OPEN && socket.send(toWire(message)));
}

/** The host as `turnscope --browser` offers it. */
export function browserHost(): Host<File> {
  const listeners: ((message: HostMessage) => void)[] = [];
  let latest: HostState | undefined;
  let hear: (message: unknown) => void;

  function receive(message: HostMessage): void {
    if (message.type === "state") latest = message.state;
    for (const listener of listeners) listener(message);
  }
  const lose = (): void => latest && receive({ type: "state", state: { ...latest, engine: "unreachable" } });
  const server = createBirpc<CommonRequests, HostEvents>(
    { receive },
    {
      post: openSocket("host", (message) => hear(message), lose),
      on(listener) {
        hear = listener;
      },
      timeout: -1,
    },
  );
  const requests = Object.fromEntries(HOST_REQUESTS.map((name) => [name, server[name as keyof CommonRequests]]));

  return {
    ...(requests as unknown as Remote<HostRequests>),
    canChooseFiles: false,
    openDropped() {},
    onMessage: (listener) => void listeners.push(listener),
    async state() {
      latest = await server.state();
      return latest;
    },
    async connect() {
      const { port1, port2 } = new MessageChannel();
      const send = openSocket("engine", (message) => port1.postMessage(message), lose);
      port1.onmessage = ({ data }) => send(data);
      window.postMessage(CHANNELS.port, "/", [port2]);
    },
    restartEngine: async () => location.reload(),
    async saveExport({ ticket, fileName }) {
      Object.assign(document.createElement("a"), { href: `export/${ticket}`, download: fileName }).click();
      return true;
    },
  };
}
