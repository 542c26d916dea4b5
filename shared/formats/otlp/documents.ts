import type { Documents, Extract } from "../../decode/json-documents.ts";
import { asFields, asList, asText, type Fields, isFields, type Json, omit, parseNumber } from "../../model/json.ts";
import { describeAi } from "./conventions.ts";

// A request is taken apart into one row for each span or log record, with its attributes as plain values.

type Value = Json | undefined;

function plainValue(value: Value): Json {
  const [kind, inner] = Object.entries(asFields(value)).find(([, given]) => given !== null) ?? [];
  if (kind === "arrayValue") return asList(asFields(inner).values).map(plainValue);
  if (kind === "kvlistValue") return plainAttributes(asFields(inner).values);
  if (kind === "intValue" && typeof inner === "string" && /^-?\d+$/.test(inner)) return parseNumber(inner);
  return isFields(value) ? (inner ?? null) : (value ?? null);
}

function plainAttributes(list: Value): Fields {
  return Object.fromEntries(asList(list).map((pair) => [asText(asFields(pair).key), plainValue(asFields(pair).value)]));
}

const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function hexOf(base64: string): string {
  const digits = base64.replaceAll("=", "").replaceAll("-", "+").replaceAll("_", "/");
  const bits = Array.from(digits, (digit) => BASE64_DIGITS.indexOf(digit).toString(2).padStart(6, "0")).join("");
  return Array.from(bits.match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2).toString(16).padStart(2, "0")).join(
    "",
  );
}

/** Lower-case hex, though some producers write base64. Undefined for one that is empty or all zeros. */
function idOf(value: Value): string | undefined {
  const given = asText(value);
  const id = /^(?:[\w+/-]{22}==|[\w+/-]{11}=)$/.test(given) ? hexOf(given) : given.toLowerCase();
  return /^0*$/.test(id) ? undefined : id;
}

function nanoseconds(value: Value): bigint {
  const digits = asText(typeof value === "number" ? Math.round(value) : value);
  return /^\d{1,20}$/.test(digits) ? BigInt(digits) : 0n;
}

function timeOf(value: Value): string | undefined {
  const time = nanoseconds(value);
  if (time === 0n) return undefined;
  return `${new Date(Number(time / 1_000_000n)).toISOString().slice(0, -1)}${`${time % 1_000_000n}`.padStart(6, "0")}Z`;
}

function eventRow(event: Json): Fields {
  const { timeUnixNano, name, attributes } = asFields(event);
  return { time: timeOf(timeUnixNano), name, attributes: plainAttributes(attributes) };
}

function statusOf(code: Value, attributes: Fields): string {
  if (/^2$|ERROR/i.test(asText(code)) || attributes["error.type"]) return "error";
  return /^1$|OK/i.test(asText(code)) ? "ok" : "unset";
}

function spanRow(span: Fields): Fields {
  const attributes = plainAttributes(span.attributes);
  const events = asList(span.events).map(eventRow);
  const [start, end] = [span.startTimeUnixNano, span.endTimeUnixNano].map(nanoseconds);
  const { code, message } = asFields(span.status);
  return {
    signal: "span",
    time: timeOf(span.startTimeUnixNano),
    name: span.name,
    durationMs: start > 0n && end >= start ? Number(end - start) / 1e6 : undefined,
    status: statusOf(code, attributes),
    statusMessage: message || undefined,
    traceId: idOf(span.traceId),
    spanId: idOf(span.spanId),
    parentSpanId: idOf(span.parentSpanId),
    kind: span.kind,
    ai: describeAi({ attributes, events }),
    attributes,
    events: events.length > 0 ? events : undefined,
    links: span.links,
  };
}

function logRow(record: Fields): Fields {
  const attributes = plainAttributes(record.attributes);
  const said = { name: record.eventName || attributes["event.name"], body: plainValue(record.body), attributes };
  return {
    signal: "log",
    time: timeOf(record.timeUnixNano) ?? timeOf(record.observedTimeUnixNano),
    severityNumber: Number(asText(record.severityNumber)) || undefined,
    severityText: record.severityText || /^SEVERITY_NUMBER_([A-Z]+)/.exec(asText(record.severityNumber))?.[1],
    traceId: idOf(record.traceId),
    spanId: idOf(record.spanId),
    ai: describeAi(said),
    ...said,
  };
}

const SIGNALS = [
  {
    resources: ["resourceSpans", "batches"],
    scopes: ["scopeSpans", "instrumentationLibrarySpans"],
    items: "spans",
    rowOf: spanRow,
  },
  {
    resources: ["resourceLogs"],
    scopes: ["scopeLogs", "instrumentationLibraryLogs"],
    items: "logRecords",
    rowOf: logRow,
  },
];

function listedUnder(holder: Fields, keys: string[]): Fields[] {
  return keys.flatMap((key) => asList(holder[key])).filter(isFields);
}

function* rowsOf(request: Fields): Generator<Extract> {
  for (const { resources, scopes, items, rowOf } of SIGNALS) {
    for (const holder of listedUnder(request, resources)) {
      const resource = plainAttributes(asFields(holder.resource).attributes);
      for (const scoped of listedUnder(holder, scopes)) {
        const scope = asFields(scoped.scope ?? scoped.instrumentationLibrary).name;
        for (const item of listedUnder(scoped, [items]))
          yield { record: { ...rowOf(item), service: resource["service.name"], scope, resource }, from: item };
      }
    }
  }
  for (const holder of listedUnder(request, ["resourceMetrics"])) {
    const service = plainAttributes(asFields(holder.resource).attributes)["service.name"];
    yield { record: { signal: "metrics", service, ...omit(holder, ["resource"]) }, from: holder };
  }
}

export const documents: Documents = {
  sign: /^[ \t]*\{\s*(?:"trace"\s*:\s*\{\s*)?"(?:resource(?:Spans|Logs|Metrics)|batches)"\s*:/m,
  records(document) {
    const request = isFields(document.trace) ? document.trace : document;
    const rows = [...rowsOf(request)];
    return rows.length > 0 ? rows : undefined;
  },
};
