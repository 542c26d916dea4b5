import { ContainerLines } from "../decode/container-lines.ts";
import { JsonDocuments } from "../decode/json-documents.ts";
import { Nested } from "../decode/nested.ts";
import type { Rewriter } from "../decode/rewriter.ts";
import { InputError } from "../model/limits.ts";
import { withoutEscapes } from "../scan/clean.ts";
import { atif } from "./atif/index.ts";
import { avocadoServerLog, avocadoTelemetry } from "./avocado/index.ts";
import { chattyBrowserDump, chattyDatabase, chattyHeadless, chattyLog } from "./chatty/index.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codexRollout } from "./codex/index.ts";
import { CONFIDENT, type DatabaseFormat, type Format, type LogFormat } from "./format.ts";
import { APPLICATION_LOGS, plainText } from "./generic/index.ts";
import { otlp } from "./otlp/index.ts";
import { piSession } from "./pi/index.ts";
import { tallowCrashLog, tallowDebugLog } from "./tallow/index.ts";
import { rustTracing } from "./tracing/index.ts";

const PRODUCERS: readonly Format[] = [
  chattyLog,
  chattyDatabase,
  chattyHeadless,
  chattyBrowserDump,
  avocadoTelemetry,
  avocadoServerLog,
  tallowDebugLog,
  tallowCrashLog,
  claudeCode,
  codexRollout,
  piSession,
  atif,
  otlp,
];

/** None of these is ever `CONFIDENT`. */
const GENERAL: readonly LogFormat[] = [rustTracing, ...APPLICATION_LOGS, plainText];

export const FORMATS: readonly Format[] = [...PRODUCERS, ...GENERAL];
/** What a log is read as until it shows anything. */
export const DEFAULT_FORMAT: LogFormat = plainText;

export const LOG_FORMATS = FORMATS.filter((format): format is LogFormat => format.storage === "log");
export const DATABASE_FORMATS = FORMATS.filter((format): format is DatabaseFormat => format.storage === "database");

export function formatById(id: string): Format {
  const format = FORMATS.find((candidate) => candidate.id === id);
  if (!format)
    throw new InputError(`unknown format "${id}"; use one of ${FORMATS.map((known) => known.id).join(", ")}`);
  return format;
}

interface Detection {
  format: LogFormat;
  score: number;
}

export function detectFormat(sample: string): Detection {
  // The patterns look at how lines begin, and must not be slowed by one huge record.
  const text = withoutEscapes(sample)
    .replace(/[\0\r\ufeff]/g, "")
    .replace(/^(.{4000}).+/gm, "$1");
  let best: Detection = { format: DEFAULT_FORMAT, score: 0 };
  for (const format of LOG_FORMATS) {
    if (best.score >= CONFIDENT && GENERAL.includes(format)) break;
    const score = format.score(text);
    if (score > best.score) best = { format, score };
  }
  return best;
}

const DOCUMENTS = LOG_FORMATS.flatMap(({ documents }) => documents ?? []);

function documentsFor(head: string): Rewriter | undefined {
  return JsonDocuments.recognises(head, DOCUMENTS) ? new JsonDocuments(DOCUMENTS) : undefined;
}

/** What a file needs before its lines are its records. One that the user wants as plain text is left as it is. */
export function rewriterFor(head: string, chosen: LogFormat | undefined): Rewriter | undefined {
  if (chosen === plainText) return undefined;
  if (!ContainerLines.recognises(head)) return documentsFor(head);
  const unwrapped = new ContainerLines();
  const lines = [...unwrapped.push(head), unwrapped.rest()];
  const documents = documentsFor(lines.map((line) => line?.text ?? "").join("\n"));
  return documents ? new Nested(new ContainerLines(), documents) : new ContainerLines();
}
