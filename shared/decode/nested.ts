import type { Rewriter, Rewritten } from "./rewriter.ts";

/** One rewriter within another: documents whose lines a container has wrapped. */
export class Nested implements Rewriter {
  readonly #outer: Rewriter;
  readonly #inner: Rewriter;
  /** Where each line that the inner one may still cite stood in the file, and its own number for the first of them. */
  #origins: Omit<Rewritten, "text">[] = [];
  #firstLine = 1;

  constructor(outer: Rewriter, inner: Rewriter) {
    this.#outer = outer;
    this.#inner = inner;
  }

  get damage(): string | undefined {
    // The inner one's words would count its own lines, not the file's.
    return this.#inner.damage && "A JSON object in it is torn or not valid";
  }

  push(text: string): Rewritten[] {
    const unwrapped = this.#outer.push(text);
    for (const { line, time } of unwrapped) this.#origins.push({ line, time });
    const done = this.#inner.push(unwrapped.map((line) => `${line.text}\n`).join(""));
    const cited = done.map((line) => this.#cited(line));
    const passed = (done.at(-1)?.line ?? this.#firstLine) - this.#firstLine;
    this.#origins.splice(0, passed);
    this.#firstLine += passed;
    return cited;
  }

  rest(): Rewritten | undefined {
    const [inner, outer] = [this.#inner.rest(), this.#outer.rest()];
    return inner ? { ...this.#cited(inner), text: inner.text + (outer?.text ?? "") } : outer;
  }

  #cited({ text, line }: Rewritten): Rewritten {
    return { ...this.#origins[line - this.#firstLine], text };
  }
}
