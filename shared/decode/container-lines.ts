import { asFields, asText, tryParseJson } from "../model/json.ts";
import { checkRecordLength } from "../model/limits.ts";
import type { Rewriter, Rewritten } from "./rewriter.ts";

const CRI_PREFIX = /^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)) (stdout|stderr) ([FP])(?::\S*)?(?: |$)/;
const DOCKER_LINE = /^\s*\{(?=.*"log"\s*:\s*")(?=.*"stream"\s*:\s*"std(?:out|err)")/;

interface Wrapped {
  text: string;
  stream: string;
  time: number;
  /** The next piece of its stream goes on with the same line. */
  isPartial: boolean;
}

function unwrap(line: string): Wrapped | undefined {
  const cri = CRI_PREFIX.exec(line);
  if (cri)
    return { text: line.slice(cri[0].length), stream: cri[2], time: Date.parse(cri[1]), isPartial: cri[3] === "P" };
  const { log, stream, time } = asFields(tryParseJson(line));
  if (typeof log !== "string" || typeof stream !== "string") return undefined;
  return { text: log.replace(/\r?\n$/, ""), stream, time: Date.parse(asText(time)), isPartial: !log.endsWith("\n") };
}

/** The log of a container, as Docker's json-file driver or a CRI runtime wraps it. Split lines are joined. */
export class ContainerLines implements Rewriter {
  #line = 1;
  #unended = "";
  readonly #partial = new Map<string, Rewritten>();

  static recognises(head: string): boolean {
    const lines = head.split("\n", 40).filter((line) => line.trim() !== "");
    const wrapped = lines.filter((line) => CRI_PREFIX.test(line) || DOCKER_LINE.test(line.slice(0, 40_000)));
    return wrapped.length > 0 && wrapped.length * 3 >= lines.length;
  }

  push(text: string): Rewritten[] {
    const lines = text.split("\n");
    lines[0] = this.#unended + lines[0];
    this.#unended = lines.pop() ?? "";
    checkRecordLength(this.#unended.length, this.#line);
    return lines.flatMap((line) => this.#take(line.endsWith("\r") ? line.slice(0, -1) : line, this.#line++));
  }

  rest(): Rewritten | undefined {
    const pieces = new Map(this.#partial);
    const last = unwrap(this.#unended);
    if (last) pieces.set(last.stream, this.#joined(last, this.#line));
    else if (this.#unended !== "") pieces.set("", { text: this.#unended, line: this.#line });
    const [first] = pieces.values();
    return first && { ...first, text: Array.from(pieces.values(), ({ text }) => text.replaceAll("\n", " ")).join(" ") };
  }

  #take(text: string, line: number): Rewritten[] {
    const wrapped = unwrap(text);
    if (!wrapped) return [{ text, line }];
    const joined = this.#joined(wrapped, line);
    checkRecordLength(joined.text.length, joined.line);
    this.#partial.delete(wrapped.stream);
    if (!wrapped.isPartial) return joined.text.split("\n").map((own) => ({ ...joined, text: own }));
    this.#partial.set(wrapped.stream, joined);
    return [];
  }

  #joined({ text, stream, time }: Wrapped, line: number): Rewritten {
    const begun = this.#partial.get(stream);
    return begun ? { ...begun, text: begun.text + text } : { text, line, time };
  }
}
