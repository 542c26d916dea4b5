const DEEP_NESTING = /(?:[>*_[`-] ?){60}|^(?:[ \t>]*(?:[*+-]|\d{1,9}[.)])[ \t]){30}/m;
const RULE = /^[|: -]+$/gm;
const FENCED_CODE = /^```[^`\n]*\n[\s\S]*?(?:^```|$(?![\s\S]))/gm;
/** An underscore within a word means nothing. */
const MARK = /[*[\]~]|\b_|_\b/g;
const MAX_MARKS_IN_PARAGRAPH = 1000;
const LIST_MARKER = /(?<!\S)(?:[*+-]|\d{1,9}[.)])(?=\s)/g;
const MAX_LIST_ITEMS = 1500;

function countIn(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** The parser's time grows with the square of a text's nesting, of its list items and of a paragraph's marks. */
export function isTooIntricate(markdown: string): boolean {
  if (DEEP_NESTING.test(markdown.replace(RULE, ""))) return true;
  const prose = markdown.replace(FENCED_CODE, "");
  return (
    countIn(prose, LIST_MARKER) > MAX_LIST_ITEMS ||
    prose.split("\n\n").some((paragraph) => countIn(paragraph, MARK) > MAX_MARKS_IN_PARAGRAPH)
  );
}
