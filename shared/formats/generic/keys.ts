import { declareFields, type Field, type FieldType, field } from "../../scan/fields.ts";

// The usual names, by precedence.

export const TIME_KEYS = ["time", "timestamp", "ts", "@timestamp", "asctime", "t"];
export const LEVEL_KEYS = ["levelname", "level", "severity", "lvl", "levelno"];
export const MESSAGE_KEYS = ["msg", "message", "event"];
/** Only names that say their unit, and pino-http's own. */
const DURATION_KEYS = ["responseTime", "duration_ms", "durationMs", "elapsed_ms", "elapsedMs", "latency_ms"];
export const ID_KEYS = ["trace_id", "traceId", "request_id", "requestId", "reqId", "req.id", "session_id"];

const KEYS_BY_TYPE: [FieldType, string[]][] = [
  ["time", TIME_KEYS],
  ["tag", LEVEL_KEYS],
  ["number", DURATION_KEYS],
  ["hash", ID_KEYS],
];

/** Each key is a field of its own, since a record may have several of a kind. */
export const F = declareFields(
  Object.fromEntries(KEYS_BY_TYPE.flatMap(([type, keys]) => keys.map((key) => [key, field(type, key)]))),
);
export const FIELDS = Object.values(F);

const declared = (keys: string[]): Field[] => keys.map((key) => F[key]);
export const TIME_FIELDS = declared(TIME_KEYS);
export const LEVEL_FIELDS = declared(LEVEL_KEYS);
export const DURATION_FIELDS = declared(DURATION_KEYS);
export const ID_FIELDS = declared(ID_KEYS);
