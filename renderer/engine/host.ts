import type { Host } from "../../shared/host.ts";

/** The app around the window, as the preload script offers it. */
export const host = (window as unknown as { turnscope: Host<File> }).turnscope;
