import { once } from "node:events";
import { styleText } from "node:util";
import { safe } from "../../shared/model/inert.ts";
import type { Phrase, Tone } from "../../shared/model/phrase.ts";
import { clearProgress } from "./progress.ts";

const STYLES = { strong: "bold", muted: "dim", good: "green", warn: "yellow", bad: "red" } as const;
const hasColour = process.stdout.isTTY && process.stdout.hasColors();

export function toned(text: string, tone: Tone): string {
  return hasColour && tone !== "plain" ? styleText(STYLES[tone], safe(text)) : safe(text);
}

export function phraseLine(words: Phrase): string {
  return words.map(({ text, tone }) => toned(text, tone)).join(" ");
}

/** Columns are padded to their widest cell, but for the last, which may hold anything. Numbers align right. */
export function table(rows: (string | number)[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, String(row[column]).length), 0),
  );
  const isNumeric = (column: number): boolean => typeof rows.at(-1)?.[column] === "number";
  const pad = (cell: string, column: number): string =>
    isNumeric(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) =>
    row
      .map((cell, column) => pad(safe(String(cell)), column))
      .join("  ")
      .trimEnd(),
  );
}

const FLUSH_LENGTH = 1 << 16;

/** Waits for a slow reader rather than piling text up. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let pending = "";
  const flush = async (): Promise<void> => {
    if (!process.stdout.write(pending)) await once(process.stdout, "drain");
    pending = "";
  };
  for (const line of lines) {
    pending += `${line}\n`;
    if (pending.length >= FLUSH_LENGTH) await flush();
  }
  if (pending !== "") await flush();
}

export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`turnscope: ${safe(message)}\n`);
}
