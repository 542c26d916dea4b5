// What formats score a sample with.

/** How many lines of a sample match. The pattern needs the `g` and `m` flags. */
export function countLines(sample: string, pattern: RegExp): number {
  return sample.match(pattern)?.length ?? 0;
}

/**
 * A pattern for `scoreBy`: a line that opens a JSON object and shows all the members of any one list, in any order.
 * A member is a key, or a key with a pattern for its text.
 */
export function objectWith(...lists: (string | [key: string, text: string])[][]): RegExp {
  const shows = (member: string | string[]): string =>
    typeof member === "string" ? `(?=.*"${member}"\\s*:)` : `(?=.*"${member[0]}"\\s*:\\s*"(?:${member[1]})")`;
  return new RegExp(`^[ \\t]*\\{(?:${lists.map((members) => members.map(shows).join("")).join("|")})`, "gm");
}

/** For a format with a telling pattern: `base`, and up to 9 more the larger the share of lines that show it. */
export function scoreBy(sample: string, pattern: RegExp, base: number): number {
  const matches = countLines(sample, pattern);
  return matches === 0 ? 0 : base + 9 * Math.min(1, matches / countLines(sample, /^./gm));
}
