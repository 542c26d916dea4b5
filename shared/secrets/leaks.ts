import { findSecrets } from "./find.ts";

const MIN_LENGTH = 6;

/** Code that reads a secret, a placeholder for one, a word, a number or a path. */
const NO_LEAK = [
  /[([{<$%*…]|\.\.\./,
  /^[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+[;,]?$/,
  /^[A-Za-z_ -]+[.,;:!?]?$/,
  /^[\d.,:-]+$/,
  /^[~.]*\//,
  /^\s+[^\n]*$/,
];

/**
 * The secrets in a text that are worth an alarm. Masking hides whatever might be one; this keeps only what looks like
 * one by itself.
 */
export function findLeaks(text: string): string[] {
  return findSecrets(text)
    .map(([start, end]) => text.slice(start, end))
    .filter((value) => value.length >= MIN_LENGTH && !NO_LEAK.some((pattern) => pattern.test(value)));
}
