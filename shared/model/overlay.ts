/** One message as an app holds it on screen. A value is null where the source does not tell. */
export interface OverlayRow {
  index: number;
  role: string | null;
  /** Streaming and Markdown, as 1 or 0. */
  s: number | null;
  m: number | null;
  /** Trace items, and bytes of content. */
  ti: number | null;
  c: number | null;
  trace: string | null;
  /** No event is about this row; what is given follows from its place. */
  isInferred?: boolean;
}

/** The state of an app's message list at one moment. */
export interface Overlay {
  visible: number | null;
  total: number | null;
  filtered: number | null;
  awaiting: boolean | null;
  skeleton: boolean | null;
  rows: OverlayRow[];
}

/** How one message grew, over time. */
export interface Growth {
  start: number;
  end: number;
  points: { time: number; bytes: number }[];
  periods: { label: string; start: number; end: number; isTool: boolean }[];
}

/** A range of a message's bytes that one pass of the renderer drew. */
export interface Segment {
  label: string;
  start: number;
  end: number;
  /** Up to where these bytes had been drawn already. */
  overlapEnd: number | null;
  remark: string | null;
}

export interface MessageDrawing {
  index: number;
  growth: Growth | null;
  /** Null where the source has no such events, which is not the same as no overlap. */
  segments: Segment[] | null;
}
