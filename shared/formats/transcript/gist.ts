const MAX_WHOLE_LENGTH = 200;
/** How much of each end of a long output is searched. */
const SEARCHED_LENGTH = 8000;
const GIST_LINES = 3;

/** The surest sign first. */
const SIGNS = [
  /\b[A-Z]\w*(?:Error|Exception):|\berror(?:\[\w+\]| [A-Z]+\d+)?:|^(?:fatal|panic|Error|ERROR)\b:|\bpanicked at\b/,
  /no such file|not found|permission denied|timed out|\bcannot\b|\bunable to\b/i,
  /\bFAIL(?:ED)?\b|\bERR(?:OR)?\b|[✖✗]|(?<!\b0 )\b(?:[Ff]ailed|[Ee]rror)\b/,
];
const EXIT_STATUS = /^(?:Exit code:?|Command exited with code) -?\d+$/;

function linesOf(output: string): string[] {
  const isHuge = output.length > 2 * SEARCHED_LENGTH;
  const ends = isHuge ? `${output.slice(0, SEARCHED_LENGTH)}\n${output.slice(-SEARCHED_LENGTH)}` : output;
  return ends.split("\n").flatMap((line) => line.trim() || []);
}

/** The part of a failed call's output that says what went wrong. */
export function gistOf(output: string): string {
  if (output.length <= MAX_WHOLE_LENGTH) return output;
  const lines = linesOf(output);
  const said = lines.filter((line) => !EXIT_STATUS.test(line));
  const signed = SIGNS.map((sign) => said.findIndex((line) => sign.test(line))).find((at) => at >= 0);
  // With no sign to go by, a command says last why it gave up, and any other tool says so first.
  const isCommand = said.length < lines.length;
  const start = signed ?? (isCommand ? Math.max(0, said.length - GIST_LINES) : 0);
  return `${start > 0 ? "… " : ""}${said.slice(start, start + GIST_LINES).join("\n")}`;
}
