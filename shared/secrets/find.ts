import { isSecretValue, SENSITIVE_PART, type Sensitivity, sensitivityOf } from "./names.ts";

type Range = [start: number, end: number];

/** At the start of a word, which in JSON text may follow an escaped line break. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]))`;

const KEY_SHAPES = [
  String.raw`sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}`,
  String.raw`[sr]k_(?:live|test)_\w{12,}`,
  String.raw`whsec_\w{20,}`,
  String.raw`gh[pousr]_\w{20,}`,
  String.raw`github_pat_\w{20,}`,
  String.raw`glpat-[\w-]{16,}`,
  String.raw`xox[abeprs]-[\w-]{10,}`,
  String.raw`xapp-\d-[\w-]{10,}`,
  String.raw`A[KS]IA[A-Z\d]{16}`,
  String.raw`AIza[\w-]{30,}`,
  String.raw`ya29\.[\w.-]{20,}`,
  String.raw`(?:hf|npm|gsk|r8)_[A-Za-z\d]{30,}`,
  String.raw`(?:xai|pplx|tvly|pypi)-[\w-]{30,}`,
  String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
  String.raw`eyJ[\w-]{8,2000}\.eyJ[\w-]{4,}(?:\.[\w-]*)?`,
];

/** In each, the first group is the secret. */
const PATTERNS = [
  new RegExp(`${WORD_START}(${KEY_SHAPES.join("|")})`, "dg"),
  new RegExp(
    String.raw`${WORD_START}(?:[Bb]earer|BEARER)(?: +|%20)(?![a-z]{1,15}(?![\w.~+/=-]*[\w=]))([\w.~+/=-]{4,})`,
    "dg",
  ),
  /:\\?\/\\?\/[^\s/:@"'\\]{0,200}:(?!\d{1,5}[/?#])([^\s"'\\@]{1,500}(?:@[^\s"'\\@/]{1,100}(?=@))?)@/dg,
  /https?:\/\/([\w-]{20,200})@/dg,
  /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]+)/dg,
  /(?:mysql\w{0,20} [^\n]{0,200}?(?<= )-p|(?:sshpass|login) [^\n]{0,200}?(?<= )-p )['"]?([^\s"'\\]+)/dg,
  /<(?:password|secret|token|api[_-]?key)>([^<]+)/dgi,
  /hooks\.slack\.com\/services\/([\w/]+)/dg,
  /[?&](?:key|sig|signature|X-Amz-Signature)=([\w%.+/=-]{12,})/dg,
  /curl [^\n]{0,300}?(?<= )(?:-u|--user)[ =]\\?["']?[^\s:]{1,200}:([^\s"'\\]+)/dg,
  // The end may have been cut off, so the key runs as far as its alphabet does.
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:[\w+/=\s\\:,]|-(?!----)){1,20000})/dg,
];

/** Whatever the patterns match holds one of these, or else a sensitive name. */
export const SHAPE_HINTS = [
  ..."sk- k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xapp- AKIA ASIA AIza ya29".split(" "),
  ..."hf_ npm_ gsk_ r8_ xai- pplx- tvly- pypi- SG. .eyJ xoxa xoxb xoxe xoxp xoxr xoxs earer EARER -BEGIN".split(" "),
  ..."hooks.slack discord mysql sshpass key= sig= ignature= :// :\\/\\".split(" "),
  // These are all over a web server's log, but as commands they end in a blank or a colour code.
  ...["login", "curl"].flatMap((command) => [" ", "\x1b", "\\"].map((end) => command + end)),
];
export const SHAPE_HINT = new RegExp(`${SHAPE_HINTS.join("|").replace(/[.\\]/g, "\\$&")}|<[pstaPSTA]`);
const NAME_HINT = new RegExp(SENSITIVE_PART, "gi");
const NAME_CHARACTER = /[\w-]/;
const SEPARATOR =
  /(?:\\*["'])?\]?[ \t]*(=>|=(?!=)|:(?!:))[ \t]*(?:[|>]-?(?:\n|\\{1,8}n)\s+|\n[ \t]+(?![\w-]+:|- ))?(?:[A-Z]\w{0,30}\(){0,2}/y;
const OPENING_QUOTE = /(\\*)(["'`])/y;
const SCHEME = /(?:Bearer|Basic|Token|Digest|Bot) +/iy;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The inside of the string that opens here, however many times its quotes were escaped. */
function quotedAt(text: string, at: number): Range | undefined {
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return undefined;
  const [{ length }, { length: depth }, quote] = opening;
  let backslashes = 0;
  let end = at + length;
  for (; end < text.length && text[end] !== "\n"; end++) {
    if (text[end] === quote && backslashes % (depth * 2 + 2) === depth) return [at + length, end - depth];
    backslashes = text[end] === "\\" ? backslashes + 1 : 0;
  }
  return [at + length, end];
}

/** The values, but not the keys, of the object or list that opens here. */
function stringsWithin(text: string, from: number): { values: Range[]; end: number } {
  const values: Range[] = [];
  let depth = 0;
  let at = from;
  for (; at < text.length && (depth > 0 || at === from); at++) {
    if ("{[".includes(text[at])) depth++;
    else if ("}]".includes(text[at])) depth--;
    else if (text[at - 1] !== "\\") {
      const quoted = quotedAt(text, at);
      if (!quoted) continue;
      if (!matchAt(SEPARATOR, text, quoted[1])) values.push(quoted);
      at = quoted[1] + quoted[0] - at - 1;
    }
  }
  return { values, end: at };
}

function bareValue(sensitivity: Sensitivity, separator: string, isInUrl: boolean): RegExp {
  if (isInUrl) return /[^\s"'\\&#]+/y;
  if (sensitivity === "header") return /[^\n"'\\]+/y;
  return separator === ":" || sensitivity === "token" ? /[^\s"'\\,;&)}\]]+/y : /[^\s"'\\]+/y;
}

/** How a value follows a name without a colon or an equals sign. */
function looseSeparator(name: string, before: string): RegExp {
  // A flag takes it after a blank or as the next item of a list, and so do a few settings.
  if (name.startsWith("--") || /_access_key$/.test(name)) return /( |\\*["'],\s*(?=\\*["'][^-]))(?!-)/y;
  // A tuple, or a header as a list of two.
  if (/\(\\*["']$/.test(before)) return /\\*["'](,) ?(?=\\*["'])/y;
  if (/\[\\*["']$/.test(before) && /[A-Z-]/.test(name)) return /\\*["'](,) ?(?=\\*["'][^"']{1,4000}["']\])/y;
  // An object of a name and a value, as in a list of headers or of OTLP attributes.
  return /\\*["'](,)(?:\s|\\+n)*\\*["']value\\*["']\s*:\s*/y;
}

/** Adds the value that follows a name, if any does, and returns where to look next. */
function addValueAfter(text: string, [nameStart, nameEnd]: Range, found: Range[]): number {
  const name = text.slice(nameStart, nameEnd);
  const sensitivity = sensitivityOf(name);
  const isModulePath = text.startsWith("::", nameStart - 2) || (text[nameStart - 1] === "/" && text[nameEnd] === ":");
  if (!sensitivity || isModulePath) return nameEnd;
  const separator =
    matchAt(SEPARATOR, text, nameEnd) ??
    matchAt(looseSeparator(name, text.slice(Math.max(0, nameStart - 9), nameStart)), text, nameEnd);
  if (!separator) return nameEnd;
  const at = nameEnd + separator[0].length;
  const add = ([start, end]: Range): void => {
    const from = start + (matchAt(SCHEME, text, start)?.[0].length ?? 0);
    if (from < end && isSecretValue(text.slice(from, end), sensitivity, name)) found.push([from, end]);
  };

  if (text[at] === "{" || text[at] === "[") {
    const { values, end } = stringsWithin(text, at);
    values.forEach(add);
    return end;
  }
  // In "api_key=" the quote closes the text that the name stands in.
  const quote = matchAt(OPENING_QUOTE, text, at)?.[0];
  if (quote && separator[0] === "=" && text.endsWith(quote, nameStart) && !matchAt(/\w/y, text, at + quote.length))
    return nameEnd;
  const quoted = quotedAt(text, at);
  const valueAt = at + (matchAt(SCHEME, text, at)?.[0].length ?? 0);
  const bare =
    matchAt(bareValue(sensitivity, separator[1], "?&".includes(text[nameStart - 1] ?? " ")), text, valueAt)?.[0] ?? "";
  // After a colon, a plain word is prose: "invalid token: expired", "missing credentials: please log in".
  const mayBeProse = sensitivity === "token" || /^(?:credentials|secrets)$/i.test(name);
  const isProse = !quoted && separator[1] === ":" && mayBeProse && /^[A-Za-z]?[a-z]{0,15}\.?$/.test(bare);
  const value = quoted ?? [valueAt, valueAt + bare.length];
  if (isProse) return nameEnd;
  add(value);
  return Math.max(nameEnd, value[1]);
}

/** Where a text holds secrets, in order. Ranges may overlap. */
export function findSecrets(text: string): Range[] {
  const found: Range[] = [];
  if (SHAPE_HINT.test(text)) {
    for (const pattern of PATTERNS) for (const match of text.matchAll(pattern)) found.push(match.indices?.[1] as Range);
  }
  for (let hint = matchAt(NAME_HINT, text, 0); hint; ) {
    let start = hint.index;
    let end = start;
    while (start > 0 && NAME_CHARACTER.test(text[start - 1]) && hint.index - start < 60) start--;
    while (end < text.length && NAME_CHARACTER.test(text[end])) end++;
    // The letter of an escaped line break is no part of the name.
    if (text[start - 1] === "\\" && start < hint.index) start++;
    hint = matchAt(NAME_HINT, text, addValueAfter(text, [start, end], found));
  }
  return found.sort((a, b) => a[0] - b[0]);
}
