import type { Host } from "../../shared/host.ts";
import { browserHost } from "./browser-host.ts";

/** The app around the window: as the preload script offers it, or else the server that the page came from. */
export const host: Host<File> = (window as { turnscope?: Host<File> }).turnscope ?? browserHost();
