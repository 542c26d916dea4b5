import { findSecrets } from "./find.ts";

const MIN_LENGTH = 6;

const NO_LEAK = [
  // Code that reads a secret, or a placeholder for one.
  /[([{<$%*…]|\.\.\.|x{8}|X{8}/,
  /^[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+$/,
  // Words, or a command.
  /^[A-Za-z_ -]+$/,
  /^[a-z][a-z\d./-]* +\S/,
  // A number, or the version of a package with a name such as `jsonwebtoken`.
  /^[\d.,:-]+$/,
  /^(?:[\^~v]|[>=]=? ?|workspace:)?\d+\.[\dx]+\.[\dx]+(?:[-+][\w.]+)?(?: .*)?$/,
  // A path, or an address with nothing to hide.
  /^[~.]*\/|^[\w./-]+\.(?:[cm]?[jt]sx?|json|ya?ml|toml|py|sh|env|pem|txt|md)$/,
  /^https?:\/\/[a-z\d.:-]+[a-z/._-]*$/,
  /^\s+[^\n]*$/,
];

/** What prose, Markdown or code puts after a value. */
const CLOSING = /[`.,;:!?)]{1,4}$/;
/** Pictures and encrypted reasoning are so long that a key's prefix turns up in them by chance. */
const ENCODED_LENGTH = 64;
const ENCODED = new RegExp(`^[\\w+/-]{${ENCODED_LENGTH}}$`);

function looksSecret(value: string): boolean {
  const bare = value.replace(CLOSING, "");
  return value.length >= MIN_LENGTH && !NO_LEAK.some((pattern) => pattern.test(bare));
}

interface Leak {
  secret: string;
  /** How many masks stand before its own once the text is masked. */
  masksBefore: number;
}

/**
 * The secrets in a text that are worth an alarm. Masking hides whatever might be one; this keeps only what looks like
 * one by itself.
 */
export function findLeaks(text: string): Leak[] {
  const leaks: Leak[] = [];
  let masksBefore = -1;
  let maskedTo = 0;
  for (const [start, end] of findSecrets(text)) {
    // Secrets that overlap share a mask.
    if (start >= maskedTo) masksBefore++;
    maskedTo = Math.max(maskedTo, end);
    const secret = text.slice(start, end);
    if (!ENCODED.test(text.slice(Math.max(0, start - ENCODED_LENGTH), start)) && looksSecret(secret))
      leaks.push({ secret, masksBefore });
  }
  return leaks;
}
