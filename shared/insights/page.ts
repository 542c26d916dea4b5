import type { UsageTotals } from "../model/totals.ts";
import type { EventRef, StepRef } from "../refs.ts";
import type { RequestCounts, Review } from "./review.ts";
import type { Bar } from "./series.ts";
import type { TimeSplit } from "./time-spent.ts";
import type { ToolFigures } from "./tool-timings.ts";
import type { TurnMetrics } from "./turns.ts";
import type { UsageFigures } from "./usage.ts";

// What the Insights view is sent. Its size does not grow with the source.

/** The way from a figure to its events: terms to add to the query where they can say it, and else one example. */
export type Link = { terms: string } | { step: StepRef } | { event: EventRef };

export interface LinkedBar<Figures> extends Omit<Bar<Figures>, "first"> {
  link: Link;
}

/** The first entries of a list. */
export interface Top<Item> {
  total: number;
  items: Item[];
}

export interface ToolRow extends ToolFigures {
  /** One for each of `BAND_STARTS_MS`. */
  bands: { count: number; link: Link | null }[];
  links: Record<"call" | "failed" | "unfinished" | "slowest", Link | null>;
}

export interface Sighting {
  line: number | null;
  time: number | null;
  link: Link;
}

export interface ErrorRow {
  message: string;
  count: number;
  firstSeen: number | null;
  lastSeen: number | null;
  /** Newest first. `about` is what a failed call was given, where the message does not say. */
  latest: (Sighting & { message: string; about: string })[];
}

export interface ModelsPage {
  names: string[];
  /** Newest first. */
  changes: Top<Sighting & { from: string; to: string }>;
  limitedTo: number | null;
}

export interface ReviewPage extends Omit<Review, "sessions" | "bars"> {
  sessions: Top<Review["sessions"][number]>;
  bars: LinkedBar<RequestCounts>[];
}

export interface InsightsPage {
  tools: Top<ToolRow>;
  turns: Omit<TurnMetrics, "slowest"> & { slowest: Link | null };
  time: { total: TimeSplit; bars: LinkedBar<TimeSplit>[] };
  usage: Omit<UsageFigures, "bars" | "answerBars"> & {
    bars: LinkedBar<UsageTotals>[];
    answerBars: LinkedBar<UsageTotals>[] | null;
  };
  errors: Top<ErrorRow>;
  /** These are null where the format has no such thing. */
  models: ModelsPage | null;
  review: ReviewPage | null;
}
