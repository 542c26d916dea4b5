import type { Page } from "./refs.ts";

// Sources that can be opened, as they cross between the engine and its callers.

/** A file counts as live for this long after it was written. An agent may think for a while between lines. */
export const LIVE_FILE_MS = 120_000;

export interface ListedSource {
  path: string;
  name: string;
  app: string;
  /** Masked, as is the project's folder. */
  title: string | null;
  project: string | null;
  modifiedAt: number;
  bytes: number;
  isLive: boolean;
}

export interface ListingSpec {
  /** One that the user opened, or null for the places where apps keep their files. */
  folder: string | null;
  /** Words that must all be in the app's name, the path, the title or the project's folder. */
  filter: string;
}

export interface ListingPage extends Page<ListedSource> {
  /** The total without the filter. */
  all: number;
  /** How many files have yet to be looked into, and may join the list. */
  unread: number;
  /** False while files or titles remain to be read. Asking again goes on with them. */
  isComplete: boolean;
}

export interface DiscoveryApi {
  /** Newest first. The disk is looked at only when this is asked. */
  listing(spec: ListingSpec, start: number, count: number): Promise<ListingPage>;
  /** Opens a file that was listed, or an opened folder as one source, and says whether the path was one of these. */
  openListed(path: string): Promise<boolean>;
}
