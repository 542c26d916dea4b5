import { CONFIDENT, type LogFormat } from "../../../shared/formats/format.ts";
import { DEFAULT_FORMAT, detectFormat } from "../../../shared/formats/index.ts";
import type { LogFile } from "./log-file.ts";

/** Even a sure format is looked at again until there is this much to judge by. */
const SETTLED_SAMPLE_BYTES = 16_384;
const WIDE_SAMPLE_STRETCHES = 32;
const LINE_ALLOWANCE_BYTES = 2048;

/** Tells a log's format, and keeps an open mind while it grows. */
export class FormatJudge {
  format: LogFormat = DEFAULT_FORMAT;
  /** How surely it was told, and how far the file has been looked at for that. */
  #judged: { score: number; file: LogFile; to: number } | undefined;

  forget(): void {
    this.#judged = undefined;
  }

  /** `bytes` counts the files that bore the name before, too. */
  judge(file: LogFile, bytes: number): LogFormat {
    // Until there is enough to judge by, all of it is judged afresh. After that, only a better claim counts.
    const judged = bytes < SETTLED_SAMPLE_BYTES ? undefined : this.#judged;
    if (file.size === 0 || (judged && judged.score >= CONFIDENT)) return this.format;
    const from = judged?.file === file ? judged.to : 0;
    let best = detectFormat(file.sample(from, 2));
    // An app's own lines may be few among those of its libraries.
    if (best.score < CONFIDENT) best = detectFormat(file.sample(from, WIDE_SAMPLE_STRETCHES));
    const { format, score } = judged && judged.score >= best.score ? { ...judged, format: this.format } : best;
    // The last line may be half written, so it is judged again with its rest.
    if (bytes >= SETTLED_SAMPLE_BYTES)
      this.#judged = { score, file, to: Math.max(0, file.size - LINE_ALLOWANCE_BYTES) };
    this.format = format;
    return format;
  }
}
