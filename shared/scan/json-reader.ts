import { MAX_LIST_ITEMS } from "../model/limits.ts";
import type { Field } from "./fields.ts";
import { hashBytes, hashText } from "./interner.ts";
import {
  INVALID,
  nextStringStop,
  opensContainer,
  skipContainer,
  skipKey,
  skipScalar,
  skipStringRest,
  skipValue,
} from "./json-values.ts";
import { Hole, isBoolean, piece, type Reading } from "./pieces.ts";
import { Byte, type Slice, skipBlanks } from "./slice.ts";

/** A key that leads to declared fields. */
interface Key {
  field?: Field;
  /** The keys below it, by the hash of their names. */
  scope?: Scope;
  /** The same for each item, where it is a list. */
  itemScope?: Scope;
  /** The fields at and below it, which are replaced when it comes again. */
  fields: Field[];
}
type Scope = Map<number, Key>;

function declare(scope: Scope, [name, ...deeper]: string[], field: Field): void {
  const key = scope.get(hashText(name)) ?? { fields: [] };
  scope.set(hashText(name), key);
  key.fields.push(field);
  if (deeper.length === 0) key.field = field;
  else if (deeper[0] === "*") {
    key.itemScope ??= new Map();
    declare(key.itemScope, deeper.slice(1), field);
  } else {
    key.scope ??= new Map();
    declare(key.scope, deeper, field);
  }
}

function scopeOf(fields: readonly Field[]): Scope {
  const root: Scope = new Map();
  for (const field of fields) for (const path of field.paths) declare(root, path.split("."), field);
  return root;
}

function keyAt(slice: Slice, at: number, scope: Scope): Key | undefined {
  const stop = nextStringStop(slice.view, at + 1);
  if (slice.bytes[stop] === Byte.Quote) return scope.get(hashBytes(slice.view, at + 1, stop));
  return scope.get(hashText(JSON.parse(slice.text(at, skipStringRest(slice, stop)))));
}

function readValue(slice: Slice, at: number, key: Key | undefined, reading: Reading): number {
  const { bytes } = slice;
  let field = key?.field;
  if (key && reading.pieces.some((earlier) => earlier.field && key.fields.includes(earlier.field))) {
    if (field?.keepsFirst) field = undefined;
    else {
      reading.pieces = reading.pieces.filter((earlier) => !(earlier.field && key.fields.includes(earlier.field)));
      reading.isTypical = false;
    }
  }
  const isList = bytes[at] === Byte.OpenBracket;
  if (bytes[at] === Byte.OpenBrace && key?.scope) return readObject(slice, at, key.scope, reading);
  if (isList && key?.itemScope) return readList(slice, at, key.itemScope, reading);
  if (opensContainer(bytes[at])) {
    const end = skipContainer(slice, at, 0);
    const ofItsKind = isList ? Hole.JsonList : Hole.JsonObject;
    reading.pieces.push(piece(slice, at, end, key?.scope || key?.itemScope ? ofItsKind : Hole.JsonContainer));
    return end;
  }
  return readScalar(slice, at, field, reading);
}

/** Adds the piece for a string, number, true, false or null. Returns the position after it, or INVALID. */
export function readScalar(slice: Slice, at: number, field: Field | undefined, reading: Reading): number {
  const { bytes } = slice;
  const isFixed = field?.type === "tag";
  if (bytes[at] === Byte.Quote) {
    const end = skipStringRest(slice, at + 1);
    const isEscaped = nextStringStop(slice.view, at + 1) !== end - 1;
    reading.pieces.push(piece(slice, at + 1, end - 1, isFixed ? Hole.Fixed : Hole.JsonString, field, isEscaped));
    return end;
  }
  const end = skipScalar(slice, at);
  const isNull = bytes[at] === 0x6e;
  reading.pieces.push(
    piece(
      slice,
      at,
      end,
      isFixed || isNull || isBoolean(slice, at, end) ? Hole.Fixed : Hole.JsonNumber,
      isNull ? undefined : field,
    ),
  );
  return end;
}

function readObject(slice: Slice, start: number, scope: Scope, reading: Reading): number {
  const { bytes } = slice;
  let at = skipBlanks(bytes, start + 1);
  if (bytes[at] === Byte.CloseBrace) return at + 1;
  for (;;) {
    const valueAt = skipKey(slice, at);
    const end = valueAt === INVALID ? INVALID : readValue(slice, valueAt, keyAt(slice, at, scope), reading);
    if (end === INVALID) return INVALID;
    at = skipBlanks(bytes, end);
    if (bytes[at] !== Byte.Comma) return bytes[at] === Byte.CloseBrace ? at + 1 : INVALID;
    at = skipBlanks(bytes, at + 1);
  }
}

function readList(slice: Slice, start: number, scope: Scope, reading: Reading): number {
  const { bytes } = slice;
  let at = skipBlanks(bytes, start + 1);
  if (bytes[at] === Byte.CloseBracket) return at + 1;
  const key: Key = { scope, fields: [] };
  for (let item = 1; ; item++) {
    const own: Reading = { pieces: [], isTypical: item <= MAX_LIST_ITEMS };
    const end = own.isTypical ? readValue(slice, at, key, own) : skipValue(slice, at, 0);
    if (end === INVALID) return INVALID;
    for (const found of own.pieces) reading.pieces.push({ ...found, item });
    reading.isTypical &&= own.isTypical;
    at = skipBlanks(bytes, end);
    if (bytes[at] !== Byte.Comma) return bytes[at] === Byte.CloseBracket ? at + 1 : INVALID;
    at = skipBlanks(bytes, at + 1);
  }
}

/** Checks that a line is one JSON object, exactly as `parseJson` would, and finds its values without building it. */
export class JsonReader {
  readonly #fields: readonly Field[];
  /** Made at the first line, since most formats never meet one. */
  #root: Scope | undefined;

  constructor(fields: readonly Field[]) {
    this.#fields = fields;
  }

  read(slice: Slice): Reading | undefined {
    const start = skipBlanks(slice.bytes, slice.start);
    if (slice.bytes[start] !== Byte.OpenBrace) return undefined;
    this.#root ??= scopeOf(this.#fields);
    const reading: Reading = { pieces: [], isTypical: true };
    const end = readObject(slice, start, this.#root, reading);
    return end !== INVALID && skipBlanks(slice.bytes, end) >= slice.end ? reading : undefined;
  }
}
