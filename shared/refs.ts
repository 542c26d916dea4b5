// How sources, events, steps and views are named across the protocol.

export type SourceId = number;

/** Names an event for as long as it exists, wherever it comes to stand. */
export interface EventRef {
  source: SourceId;
  /** Which file or stored conversation of the source, and where in it. */
  generation: number;
  offset: number;
}

export interface ConversationRef {
  source: SourceId;
  /** Stands for the conversation's id, which may itself need masking. */
  conversation: number;
}

export interface StepRef extends ConversationRef {
  /** Relative to the conversation's root, which is 0. */
  step: number;
}

/** Which events a timeline shows. */
export interface ViewSpec {
  sources: SourceId[];
  query: string;
  /** How many events to show before and after each match. */
  context?: number;
  /** By default one source is in file order, and several are merged by time. */
  sort?: "duration";
  /** These events, and all before them in their sources, are hidden. */
  clearedAt?: EventRef[];
  /** The query cannot match on a secret. */
  isMasked?: boolean;
}

export interface Page<Item> {
  total: number;
  start: number;
  items: Item[];
}
