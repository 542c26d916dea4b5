type Pick = (below: number) => number;

/** The same numbers for the same seed. */
export function random(seed: number): Pick {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const NESTED = "[".repeat(6000) + "]".repeat(6000);
const ODD_VALUES = [
  ...'null true 0 -1 0.5 1e999 -1e300 4294967296 99999999999999999999 "" [] {} [null] [[]] {"type":null}'.split(" "),
  ...'"__proto__" "constructor" "toString" "\\ud800" "\\u0000" "{" "[1]" "null" "9999-12-31T23:59:59Z"'.split(" "),
  '{"toString":1,"valueOf":1,"length":1e9}',
  NESTED,
  JSON.stringify(NESTED),
  JSON.stringify(`{"a":${NESTED}}`),
];
const ODD_TEXT = ["", " ", '"', "\\", "=", ",", "{", "}", "]", "\n", "\r", "\0", "\x1b[", "\x1b[0m", "é", "\n  ", ": "];
const VALUE = /(?<=":\s?|=|\w: )(?:"(?:[^"\\\n]|\\.)*"|[\w.-]+|\{[^{}\n]*\}|\[[^[\]\n]*\])/g;
const KEY = /(?<=")\w+(?=":)|(?<= )\w+(?==)/g;

/** A log made from another: lines lost, repeated and moved, values of any type or from elsewhere, and torn text. */
export function mutated(text: string, pick: Pick) {
  const oneOf = <Item>(items: readonly Item[]) => items[pick(items.length)];
  const values = text.match(VALUE) ?? [""];
  const oneIn = oneOf([6, 25, 100]);
  const isHit = () => pick(oneIn) === 0;
  const lines = text
    .replace(VALUE, (own) => (isHit() ? oneOf(pick(3) ? ODD_VALUES : values) : own))
    .replace(KEY, (own) => (isHit() && pick(3) === 0 ? oneOf(["x", "__proto__", "constructor", "type", "id"]) : own))
    .split("\n");
  // One JSON document does not survive much of this, so some logs are spared it.
  for (let left = pick(2) * pick(2 + lines.length / 4); left > 0; left--) {
    const at = pick(lines.length);
    const cut = pick(lines[at].length);
    const torn = lines[at].slice(0, cut) + oneOf(ODD_TEXT) + lines[at].slice(cut + oneOf([0, 1, 3, 1e6]));
    lines[at] = oneOf([torn, torn, "", oneOf(lines), `${lines[at]}\n${oneOf(lines)}`]);
  }
  return lines.join("\n");
}
