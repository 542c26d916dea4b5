import { type BirpcReturn, createBirpc } from "birpc";
import { CHANNELS, type HostState, type Remote } from "../../shared/host.ts";
import type { EngineApi, EngineEvents } from "../../shared/protocol.ts";
import { receiveHostState, receiveSources, useApp } from "../state/store.ts";
import { host } from "./host.ts";

let client: BirpcReturn<EngineApi, EngineEvents> | undefined;

/** The engine of the moment. There is none while it restarts, and no view asks then. */
export function engine(): Remote<EngineApi> {
  if (!client) throw new Error("The engine is not running.");
  return client;
}

async function adopt(port: MessagePort): Promise<void> {
  client?.$close();
  client = createBirpc<EngineApi, EngineEvents>(
    { sourcesChanged: receiveSources },
    {
      post: (message) => port.postMessage(message),
      on(listener) {
        port.onmessage = ({ data }) => listener(data);
      },
      // A search of a huge file takes as long as it takes.
      timeout: -1,
    },
  );
  if (useApp.getState().areSecretsRevealed) void client.revealSecrets(true);
  receiveSources(await client.sources());
  useApp.setState({ isConnected: true });
}

function hostChanged(state: HostState): void {
  const wasRunning = useApp.getState().host?.engine === "running";
  receiveHostState(state);
  document.documentElement.dataset.theme = state.preferences.theme;
  if (state.engine === "running" && !wasRunning) void host.connect();
  if (state.engine !== "running" && wasRunning) {
    client?.$close();
    // A new engine numbers things anew.
    useApp.setState({
      isConnected: false,
      hasEngineRestarted: true,
      selection: null,
      past: [],
      future: [],
      conversations: {},
      comparisons: {},
    });
  }
}

/** Resolves once the window knows enough to draw itself. */
export async function connect(): Promise<void> {
  window.addEventListener("message", ({ source, data, ports }) => {
    if (source === window && data === CHANNELS.port) void adopt(ports[0]);
  });
  host.onMessage((message) => message.type === "state" && hostChanged(message.state));
  hostChanged(await host.state());
}
