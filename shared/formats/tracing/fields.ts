import { type Field, field } from "../../scan/fields.ts";

/** Paths are those of tracing's JSON form, where an event's own fields stand under `fields`. */
export const HEADER_FIELDS = {
  time: field("time", "timestamp"),
  level: field("tag", "level"),
  target: field("tag", "target"),
};

export type TracingFields = Record<keyof typeof HEADER_FIELDS, Field> & { message?: Field };

/** An event whose fields are known, which is the only way to split unquoted values that hold blanks. */
export interface KnownEvent {
  message: string;
  /** Names in printed order. A `%` marks an unquoted value that may hold anything. */
  keys: string;
  /** A field named `message` follows the real message, with no key. */
  hasText?: boolean;
}

/** What a parsed event holds besides its own fields. */
export const ENVELOPE = ["timestamp", "level", "target", "message", "text", "spans", "location"];
