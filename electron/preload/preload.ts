import { contextBridge, ipcRenderer, webUtils } from "electron";
import { CHANNELS, HOST_REQUESTS, type Host, type HostRequests, type Remote } from "../../shared/host.ts";

declare const window: { postMessage(message: string, origin: string, ports: unknown[]): void };

const requests = Object.fromEntries(
  HOST_REQUESTS.map((name) => [name, (...args: unknown[]) => ipcRenderer.invoke(CHANNELS.request, name, args)]),
);

const host: Host<File> = {
  ...(requests as Remote<HostRequests>),
  canChooseFiles: true,
  // A page can get a path only from a file that the user dropped, never make one up.
  openDropped: (files) =>
    ipcRenderer.send(CHANNELS.dropped, files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)),
  onMessage: (listener) => void ipcRenderer.on(CHANNELS.message, (_event, message) => listener(message)),
};

contextBridge.exposeInMainWorld("turnscope", host);
// A port cannot cross the context bridge.
ipcRenderer.on(CHANNELS.port, ({ ports }) => window.postMessage(CHANNELS.port, "/", ports));
