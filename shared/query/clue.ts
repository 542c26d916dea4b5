import type { FieldTerm } from "./syntax.ts";

/** The longest match of a global pattern, in lower case. */
export function longestRunOf(text: string, pattern: RegExp): string | undefined {
  return text
    .match(pattern)
    ?.sort((a, b) => b.length - a.length)[0]
    .toLowerCase();
}

/** Text that a record must hold for a field to match: a part of the value, or else the field's name. */
export function clueOf(term: FieldTerm, impliedKeys: readonly string[]): string | undefined {
  const isText =
    term.path !== "has" &&
    term.operator === ":" &&
    !term.regex &&
    !/^(?:-?[\d.]+ ?[a-z%]{0,3}|null)$/i.test(term.value);
  const name = (term.path === "has" ? term.value : term.path).match(/[A-Za-z_]\w*/g)?.at(-1);
  return (
    (isText && longestRunOf(term.value, /[\w-]{3,}/g)) ||
    (name && !impliedKeys.includes(name) ? name.toLowerCase() : undefined)
  );
}
