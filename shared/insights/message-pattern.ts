const VARYING = [
  /\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s"'`)]+/gi,
  // A path has a root, two separators, or a file's extension; "read/write" has none of them.
  /(?<![\w.~/\\-])(?:(?:[a-z]:|~|\.{1,2})?[/\\][\w.@-]|[\w.@-]+[/\\][\w.@-]+[/\\.]\w)[\w.@/\\-]*/gi,
  // Any word with a digit in it is a number or an id.
  /(?<![\w-])[a-z_-]*\d[\w-]*(?:[.,:]\d[\w-]*)*/gi,
];

/** What is left of a message without its numbers, ids and paths. */
export function messagePattern(message: string): string {
  return VARYING.reduce((text, varying) => text.replace(varying, "#"), message);
}
