/**
 * What a name says about the value under it.
 * - `secret`: any text or number is one
 * - `token`: text is one, but a number is a count
 * - `header`: a secret that may hold blanks, such as `Basic …` or a list of cookies
 */
export type Sensitivity = "secret" | "token" | "header";

/** Every sensitive name holds one of these, which spares other text a closer look. */
export const SENSITIVE_PARTS = "key token secret pass pwd auth cookie credential jwt bearer".split(" ");
export const SENSITIVE_PART = new RegExp(SENSITIVE_PARTS.join("|"), "i");

const SECRET_WORD = /password|passwd|passphrase|secret(?!ar)|credential|(?:api|access|private) ?key/;
const HARMLESS_LAST_WORD =
  / (?:ids?|names?|length|len|count|type|kind|path|file|dir|url|uri|ms|at|enabled|required|source|mode|policy|env|var|provider|scanned|found|loaded|limit|budget|usage|used|error|expiry|expires)$/;
const QUALIFIED_KEY =
  /(?:^| )(?:signing|encryption|auth|license|licence|master|client|subscription|service|app|account|admin|ssh|deploy|shared|consumer|openai|anthropic|functions|stripe|sendgrid|mailgun|twilio|aws|azure|gemini|groq|openrouter|supabase) ?keys?$/;
const PLAIN_TOKEN =
  /(?:^| )(?:first|last|next|page|stop|eos|bos|pad|unexpected|cancellation|continuation|per) tokens?$|(?:max|min|input|output|total|prompt|completion|reasoning|cached|estimated|context|read|write) tokens$/;
const PLAIN_ENV_KEY = /(?:SORT|CACHE|PARTITION|PRIMARY|FOREIGN|PUBLIC|MODEL)_KEY$/;

function judge(name: string): Sensitivity | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();
  if (HARMLESS_LAST_WORD.test(words)) return undefined;
  if (/(?:authorization|cookies?)(?: header)?$/.test(words)) return "header";
  if (SECRET_WORD.test(words) || QUALIFIED_KEY.test(words) || /(?: pass|(?:^| )pwd)$/.test(words)) return "secret";
  if (/^[A-Z\d_]+_KEY$/.test(name) && !PLAIN_ENV_KEY.test(name)) return "secret";
  if (/^[A-Z\d_]*_TOKEN(?:_[A-Z\d]+)?$/.test(name) && !PLAIN_TOKEN.test(words) && !/_(?:MAX|MIN|TTL|S)\d*$/.test(name))
    return "secret";
  const isToken = /(?:tokens?(?: value| string| str)?|(?:^| )(?:auth|jwt|bearer|pass))$/.test(words);
  return isToken && !PLAIN_TOKEN.test(words) ? "token" : undefined;
}

export const MAX_NAME_LENGTH = 100;
const verdicts = new Map<string, Sensitivity | null>();

export function sensitivityOf(name: string): Sensitivity | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined;
  let verdict = verdicts.get(name);
  if (verdict === undefined) {
    verdict = (SENSITIVE_PART.test(name) && judge(name)) || null;
    if (verdicts.size > 10_000) verdicts.clear();
    verdicts.set(name, verdict);
  }
  return verdict ?? undefined;
}

/** A stand-in, a variable's name or a switch, none of which gives anything away. */
const NO_SECRET =
  /^(?:|\[REDACTED\]|\[hidden\]|\*+|true|false|null|None|undefined|string|String|str|await|new|\$\{?[A-Z_]+\}?)$/;

export function isSecretValue(value: string, sensitivity: Sensitivity, name: string): boolean {
  if (NO_SECRET.test(value)) return false;
  // The shell's own PWD is the working directory.
  if (/^pwd$/i.test(name) && /^(?:\/|[A-Z]:\\)/.test(value)) return false;
  return sensitivity !== "token" || !/^-?[\d.,]{1,11}(?:k|M|ms|s)?$/.test(value);
}
