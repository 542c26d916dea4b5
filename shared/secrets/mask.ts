import { type Fields, isFields, type Json } from "../model/json.ts";
import { withoutEscapes } from "../scan/clean.ts";
import { findSecrets } from "./find.ts";
import { isSecretValue, type Sensitivity, sensitivityOf } from "./names.ts";

/** What stands in a secret's place. */
export const HIDDEN = "[hidden]";

export function maskText(original: string): string {
  // Colour codes may stand between a name and its value. A text with a secret loses them.
  const text = withoutEscapes(original);
  const secrets = findSecrets(text);
  if (secrets.length === 0) return text === original || findSecrets(original).length === 0 ? original : text;
  let masked = "";
  let at = 0;
  for (const [start, end] of secrets) {
    if (start >= at) masked += text.slice(at, start) + HIDDEN;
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

/** Unchanged parts are shared with the original. `hidden` gathers the values that only their names gave away. */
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
  return typeof value === "string" ? maskText(value) : value;
}

function maskEntries(fields: Fields, inherited: Name | undefined, hidden: string[]): Fields {
  let changed: [string, Json | undefined][] | undefined;
  const keys = Object.keys(fields);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    const name = nameOf(key) ?? inherited ?? (key === "value" ? nameOf(fields.name ?? fields.key) : undefined);
    const value = mask(fields[key], name, hidden);
    const shownKey = key.length < 16 ? key : maskText(key);
    if (value === fields[key] && shownKey === key) continue;
    changed ??= Object.entries(fields);
    changed[at] = [shownKey, value];
  }
  return changed ? Object.fromEntries(changed) : fields;
}

export function maskFields(fields: Fields): Fields {
  return maskEntries(fields, undefined, []);
}

/** A record's own text, with all masked that is masked in its fields. */
export function maskRaw(raw: string, fields: Fields): string {
  const hidden: string[] = [];
  maskEntries(fields, undefined, hidden);
  let masked = maskText(raw);
  // A very short value would be found all over the text; where it follows its name it is already gone.
  for (const secret of new Set(hidden.filter(({ length }) => length >= 4))) {
    masked = masked.replaceAll(JSON.stringify(secret).slice(1, -1), HIDDEN).replaceAll(secret, HIDDEN);
  }
  return masked;
}
