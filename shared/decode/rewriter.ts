/** A line for the scan, and where it stood in the file. */
export interface Rewritten {
  /** Without a line break. */
  text: string;
  line: number;
  /** When a wrapper says it was written, for a record that does not say so itself. */
  time?: number;
}

/** Turns a file whose records are not its lines into one whose records are. */
export interface Rewriter {
  /** Takes the next stretch of the file, cut anywhere, and gives the lines that it completes. */
  push(text: string): Rewritten[];
  /** What is begun and not complete. More text may change it. */
  rest(): Rewritten | undefined;
  /** What the user should know if the file ends here. */
  readonly damage?: string;
}
