// The protocol's values as text, for a socket. JSON has no word for some of them, and the libraries that have refuse or
// rename a key such as `__proto__`, which a log may hold. Each such value becomes a string that begins with a mark.

const MARK = "\0";
const ARRAYS = { Uint8Array, Uint16Array, Int32Array, Uint32Array, Float64Array };

function marked(_key: string, value: unknown): unknown {
  if (typeof value === "string") return value.startsWith(MARK) ? `${MARK}s${value}` : value;
  if (typeof value === "number") return Number.isFinite(value) ? value : `${MARK}n${value}`;
  if (typeof value === "bigint") return `${MARK}b${value}`;
  if (value === undefined) return `${MARK}u`;
  if (value instanceof Error) return `${MARK}e${value.message}`;
  return ArrayBuffer.isView(value) ? `${MARK}a${value.constructor.name},${value}` : value;
}

function unmarked(sign: string, text: string): unknown {
  if (sign === "n") return Number(text);
  if (sign === "b") return BigInt(text);
  if (sign === "e") return new Error(text);
  if (sign !== "a") return sign === "s" ? text : undefined;
  const [name, ...items] = text.split(",").filter(Boolean);
  return new ARRAYS[name as keyof typeof ARRAYS](items.map(Number));
}

/** Not a reviver, which would drop the keys whose value is undefined. */
function restored(value: unknown): unknown {
  if (typeof value === "string") return value.startsWith(MARK) ? unmarked(value[1], value.slice(2)) : value;
  if (typeof value !== "object" || value === null) return value;
  const holder = value as Record<string, unknown>;
  for (const key of Object.keys(holder)) holder[key] = restored(holder[key]);
  return holder;
}

export function toWire(value: unknown): string {
  return JSON.stringify(value, marked);
}

export function fromWire(text: string): unknown {
  return restored(JSON.parse(text));
}
