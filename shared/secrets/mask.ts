import { type Fields, isFields, type Json, printJson } from "../model/json.ts";
import { withoutEscapes } from "../scan/clean.ts";
import { findSecrets, SHAPE_HINT } from "./find.ts";
import { isSecretValue, MAX_NAME_LENGTH, SENSITIVE_PART, type Sensitivity, sensitivityOf } from "./names.ts";

/** What stands in a secret's place. */
export const HIDDEN = "[hidden]";

/** A colour or erasing code, as JSON, Rust, Python or Go spell it. */
const SPELLED_COLOUR = /\\{1,8}(?:u001b|u\{1b\}|x1b)\[[\d;]*[mK]/gi;
/** Some JSON writers escape signs such as `=` and `&`. Quotes and backslashes stay escaped. */
const SPELLED_SIGN = /\\{1,8}u00(?!22|5c|7f)([2-7][\da-f])/gi;

/** Nothing is masked in a record whose text has no match of this: no hint, and no escape that could spell one. */
export const MASKABLE = new RegExp(`${SHAPE_HINT.source}|${SENSITIVE_PART.source}|\\\\[ux/]`, "i");

/** Escapes may stand between a name and its value, or within a secret. */
function plainly(text: string): string {
  if (!/\\[ux]/.test(text)) return withoutEscapes(text);
  const signOf = (_: string, code: string): string => String.fromCharCode(Number.parseInt(code, 16));
  return withoutEscapes(text.replace(SPELLED_COLOUR, "").replace(SPELLED_SIGN, signOf));
}

/** `hidden` gathers the secrets. */
export function maskText(original: string, hidden: string[] = []): string {
  // A text with a secret loses its escapes.
  const text = plainly(original);
  const secrets = findSecrets(text);
  if (secrets.length === 0) return text === original || findSecrets(original).length === 0 ? original : text;
  let masked = "";
  let at = 0;
  for (const [start, end] of secrets) {
    if (start >= at) masked += text.slice(at, start) + HIDDEN;
    hidden.push(text.slice(start, end));
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}

interface Name {
  text: string;
  sensitivity: Sensitivity;
}

function nameOf(text: Json | undefined): Name | undefined {
  const sensitivity = typeof text === "string" ? sensitivityOf(text) : undefined;
  return sensitivity && { text: text as string, sensitivity };
}

/** Unchanged parts are shared with the original. */
function mask(value: Json | undefined, name: Name | undefined, hidden: string[]): Json | undefined {
  if (value === undefined || value === null || typeof value === "boolean") return value;
  if (Array.isArray(value)) {
    // A flag and its argument, or a header as a pair.
    const isNamedBy = (before: Json): boolean =>
      typeof before === "string" && /^[\w-]+$/.test(before) && (value.length === 2 || before.startsWith("--"));
    return value.map(
      (item, at) =>
        mask(
          item,
          name ??
            (isNamedBy(value[at - 1]) && /[A-Z-]/.test(value[at - 1] as string) ? nameOf(value[at - 1]) : undefined),
          hidden,
        ) as Json,
    );
  }
  if (isFields(value)) return maskEntries(value, name, hidden);
  const text = String(value);
  if (name && isSecretValue(text, name.sensitivity, name.text)) {
    hidden.push(text);
    return HIDDEN;
  }
  return typeof value === "string" ? maskText(value, hidden) : value;
}

/** In `auth=Bearer abc123`, a parser of pairs takes the last word for a key that is switched on. */
function isStrayValue(fields: Fields, keys: string[], at: number): boolean {
  if (at === 0 || /^[A-Za-z_]{0,24}$/.test(keys[at])) return false;
  const written = keys.slice(Math.max(0, at - 2), at + 1).map((key) => {
    const value = fields[key];
    return typeof value === "string" ? `${key}=${value.slice(-MAX_NAME_LENGTH)}` : key;
  });
  return maskText(written.join(" ")).endsWith(HIDDEN);
}

function maskEntries(fields: Fields, inherited: Name | undefined, hidden: string[]): Fields {
  let changed: [string, Json | undefined][] | undefined;
  const keys = Object.keys(fields);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    const name = nameOf(key) ?? inherited ?? (key === "value" ? nameOf(fields.name ?? fields.key) : undefined);
    const value = mask(fields[key], name, hidden);
    const shownKey = value === true && isStrayValue(fields, keys, at) ? HIDDEN : key.length < 16 ? key : maskText(key);
    if (value === fields[key] && shownKey === key) continue;
    changed ??= Object.entries(fields);
    changed[at] = [shownKey, value];
  }
  return changed ? Object.fromEntries(changed) : fields;
}

export function maskFields(fields: Fields): Fields {
  return maskEntries(fields, undefined, []);
}

const MAX_SECRETS_SOUGHT = 200;

/** A record's own text, with all masked that is masked in its fields. */
export function maskRaw(raw: string, fields: Fields): string {
  const hidden: string[] = [];
  maskEntries(fields, undefined, hidden);
  // A short word would be found all over the text; where it follows its name it is masked anyway.
  const secrets = [
    ...new Set(hidden.filter((secret) => secret.length >= 8 || /^(?=.*[^a-z]).{5,}/i.test(secret))),
  ].sort((a, b) => b.length - a.length);
  let masked = raw;
  for (const secret of secrets.slice(0, MAX_SECRETS_SOUGHT)) {
    masked = masked.replaceAll(JSON.stringify(secret).slice(1, -1), HIDDEN).replaceAll(secret, HIDDEN);
  }
  // Seeking each of very many would take too long, so such a record is shown as its masked fields.
  return secrets.length > MAX_SECRETS_SOUGHT ? printJson(maskFields(fields)) : maskText(masked);
}
