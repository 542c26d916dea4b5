import { stripVTControlCharacters } from "node:util";

/** Every secret is this over and over, so that any seven characters of one give it away. */
export const TRACE_OF_SECRET = /zq7x/i;
export const SECRET = "Zq7X".repeat(9);
export const KEY = `ghp_${SECRET}`;

const json = JSON.stringify;

export const SECRETS = [
  KEY,
  `API_KEY=${SECRET}`,
  `Authorization: Bearer ${SECRET}`,
  `postgres://admin:${SECRET}@db/shop`,
  json({ password: SECRET }),
  json({ body: json({ client_secret: SECRET }) }),
  json({ command: ["deploy", "--token", SECRET] }),
  json({ headers: [{ name: "x-api-key", value: SECRET }] }),
  json({ headers: [["Authorization", SECRET]] }),
  json([{ key: "db.password", value: { stringValue: SECRET } }]),
  // As Gson and Go write signs, and as grep colours a match.
  `{"env":"API_KEY\\u003d${SECRET}"}`,
  `{"url":"https://example.com/?a=1\\u0026sig=${SECRET}"}`,
  `\x1b[01;31m\x1b[KAPI_KEY\x1b[m\x1b[K=${SECRET}`,
  json({ output: `\x1b[01;31m\x1b[KAPI_KEY\x1b[m\x1b[K=${SECRET}` }),
  `ghp_\x1b[1m${SECRET}\x1b[0m`,
  // Across each length at which text is cut.
  ...[60, 80, 120, 200, 500, 600].map((length) => `${"word ".repeat(length / 5 - 3)}${KEY}`),
];

export const HOSTILE = [
  `</pre></title>"'><img src=//evil.test/a onerror=alert(1)><script>document.title="run"</script>`,
  "\n```\n\n![image](https://evil.test/b) [link](javascript:alert(1)) https://evil.test/c\n# evil\n",
  "\x1b]0;evil\x07\x1b[2J\x9b2J\r\b\u202eevil",
  '=HYPERLINK("https://evil.test/d")',
  "../../../evil",
];

/** Keys whose values tell a format what a record is. */
const STRUCTURAL =
  /^(?:type|subtype|cat|evt|role|phase|event|level|target|key|source|state|status|outcome|schema_version|ts|at|time|timestamp|\w+Nano)$/;
const NAMED_VALUE = /(\w+)("\s*:\s*|=(?:Some\()?|: (?:Some\()?)("(?:[^"\\\n]|\\.)*")|(?<= )(\w+)=([\w.-]+)(?=\s)/g;
const ITEM = /(?<=[[,]\s?)"(?:[^"\\\n]|\\.)*"(?=[,\]])/g;

/**
 * Puts payloads into every text of a log. Equal values get equal payloads, so ids still join. With `isThorough` they
 * also go into keys and into some of the values that say what a record is.
 */
export function planted(text: string, payloads: readonly string[], isThorough = false) {
  const turns = new Map<string, number>();
  const turnOf = (value: string) => turns.get(value) ?? turns.set(value, turns.size).size - 1;
  const into = (literal: string) => {
    const turn = turnOf(literal);
    const [own, payload] = [literal, json(payloads[turn % payloads.length])].map((quoted) => quoted.slice(1, -1));
    return turn % 2 ? `"${own} ${payload}"` : `"${payload} ${own}"`;
  };
  let count = 0;
  const inValue = (whole: string, name: string, sign: string, literal: string, bareName: string, bare: string) => {
    const isPicked = isThorough && ++count % 5 === 0;
    // Chatty tells its events apart by their messages.
    const isKnownMessage = name === "message" && text.includes('"target":"chatty');
    if ((STRUCTURAL.test(name ?? bareName) || isKnownMessage) && !isPicked) return whole;
    if (bareName) return /^(?:[\d.]+|true|false|None)$/.test(bare) ? whole : `${bareName}=${into(`"${bare}"`)}`;
    const pair = name + sign + into(literal);
    return isPicked && sign[0] === '"' ? `${pair},${into('"key"')}:1,"__proto__":{"polluted":${into('""')}}` : pair;
  };
  const inProse = (line: string, at: number) =>
    /^\s*["[\]{}]|^$|\}$/.test(line) || (at % 2 === 0 && !isThorough) || (line.includes("=") && !isThorough)
      ? line
      : `${line} ${payloads[at % payloads.length].replaceAll("\n", " ")}`;
  return stripVTControlCharacters(text)
    .split("\n")
    .map((line, at) => inProse(line.replace(ITEM, into).replace(NAMED_VALUE, inValue), at))
    .join("\n");
}
