import { jsonLine } from "../../../shared/model/inert.ts";
import { isFailure } from "../../../shared/model/step.ts";
import { StepView } from "../../../shared/model/step-view.ts";
import { countsOf } from "../pages/conversations.ts";
import { chosenRoots } from "./chosen-roots.ts";
import type { Exporter } from "./exporter.ts";
import { Forest } from "./forest.ts";
import { type Attributes, type Span, SpanMaker } from "./otlp-spans.ts";
import { lacksConversations } from "./step-content.ts";

/** Each line is one request. A collector's file receiver takes lines of up to 1 MiB. */
const MAX_LINE_BYTES = 900_000;
const INTERNAL = 1;
const CLIENT = 3;
const ERROR = 2;

function anyValue(value: string | number | boolean): object {
  if (typeof value === "string") return { stringValue: value.toWellFormed() };
  if (typeof value === "boolean") return { boolValue: value };
  return Number.isSafeInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
}

function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined ? [] : { key, value: anyValue(value) },
  );
}

/** OTLP has 64 unsigned bits for a time, and a log may state any duration. */
const LATEST_MS = 2 ** 63 / 1e6;

/** A double holds a date to the microsecond, and no finer. */
function nanoseconds(ms: number): string {
  return `${BigInt(Math.round(Math.min(Math.max(ms || 0, 0), LATEST_MS) * 1000)) * 1000n}`;
}

function encode({
  traceId,
  spanId,
  parentSpanId,
  name,
  isModelCall,
  start,
  end,
  attributes,
  status,
  error,
}: Span): string {
  return jsonLine({
    traceId,
    spanId,
    parentSpanId,
    name,
    kind: isModelCall ? CLIENT : INTERNAL,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: keyValues(attributes),
    status: isFailure(status) ? { code: ERROR, message: error.toWellFormed() || undefined } : {},
  });
}

export const otlp: Exporter = {
  name: "OpenTelemetry traces",
  about: "OTLP/JSON, for Jaeger, Tempo or Langfuse",
  of: "either",
  extension: "otlp.json",
  lackIn: lacksConversations,
  *write(material) {
    const [{ reader }] = material.origins;
    const roots = chosenRoots(material);
    const forest = new Forest(reader);
    const resource = jsonLine({ attributes: keyValues({ "service.name": reader.format.name }) });
    const opening = `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":{"name":"turnscope"},"spans":[`;
    const closing = "]}]}]}\n";
    const steps = roots.reduce((sum, root) => sum + countsOf(reader, root).steps, 0);
    const now = Date.now();
    let written = 0;
    let lineBytes = 0;
    yield opening;
    for (const root of roots) {
      for (const span of new SpanMaker(forest, new StepView(reader, root), now).spans()) {
        const text = encode(span);
        const bytes = Buffer.byteLength(text) + 1;
        const isFull = lineBytes > 0 && lineBytes + bytes > MAX_LINE_BYTES;
        yield (isFull ? closing + opening : lineBytes > 0 ? "," : "") + text;
        lineBytes = (isFull ? 0 : lineBytes) + bytes;
        material.advance(Math.min(1, ++written / steps));
      }
    }
    yield closing;
  },
};
