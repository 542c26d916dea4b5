import { type Section, textSection } from "../../model/detail.ts";
import { asFields, asText, type Fields, isFields, omit } from "../../model/json.ts";
import { bad, muted, type Phrase, pairs, phrase, plain } from "../../model/phrase.ts";
import { LEVEL_KEYS, MESSAGE_KEYS, TIME_KEYS } from "./keys.ts";

const ERROR_KEYS = ["err", "error"];
const STACK_KEYS = ["stack", "stacktrace", "exception", "exc_info", "traceback", "stack_info"];
/** Shown in a column of their own, or the same on every line. */
const UNSAID_KEYS = [...TIME_KEYS, ...LEVEL_KEYS, "pid", "hostname", "v"];

function firstKey(fields: Fields, keys: readonly string[]): string {
  return keys.find((key) => (fields[key] ?? "") !== "") ?? "";
}

/** structlog leaves `exc_info: true` where it was not told to print the traceback. */
function stackKey(fields: Fields): string {
  return STACK_KEYS.find((key) => typeof fields[key] === "string") ?? "";
}

export function messageIn(fields: Fields): string {
  const message = fields[firstKey(fields, MESSAGE_KEYS)];
  return isFields(message) ? pairs(message) : asText(message);
}

export function stackIn(fields: Fields): string {
  return asText(asFields(fields[firstKey(fields, ERROR_KEYS)]).stack ?? fields[stackKey(fields)]);
}

/** Python names the exception after the frames of its last traceback, and JavaScript and Java before theirs. */
function exceptionIn(stack: string): string {
  const traceback = stack.lastIndexOf("Traceback (most recent call last):");
  const pattern = traceback >= 0 ? /\n(\w.*)/ : /^([\w.$]*(?:Error|Exception)\b(?:[: ].*)?)$/m;
  return pattern.exec(stack.slice(Math.max(traceback, 0)))?.[1] ?? "";
}

/** The error's own words, unless the message has them already. */
function errorIn(fields: Fields): string {
  const error = fields[firstKey(fields, ERROR_KEYS)];
  const text = (error === false ? "" : asText(asFields(error).message ?? error)) || exceptionIn(stackIn(fields));
  return messageIn(fields).includes(text.replace(/^[\w.]*Error: /, "")) ? "" : text;
}

/** What went wrong, without the fields that differ from one time to the next. */
export function causeIn(fields: Fields): string {
  return [messageIn(fields), errorIn(fields)].filter(Boolean).join(": ");
}

/** From the `req` object of pino-http, Fastify and bunyan. */
export function describeRequest({ req }: Fields): string {
  const { method, url } = asFields(req);
  return method && url ? `${asText(method)} ${asText(url)}` : "";
}

/** All that a row says after the message. */
export function particulars(fields: Fields): Phrase {
  const request = describeRequest(fields);
  const { statusCode } = asFields(fields.res);
  const messageKey = firstKey(fields, MESSAGE_KEYS);
  const said = [messageKey, firstKey(fields, ERROR_KEYS), stackKey(fields), request && "req", statusCode ? "res" : ""];
  const rest = pairs(omit(fields, [...UNSAID_KEYS, ...said]));
  return phrase(bad(errorIn(fields)), plain(request), plain(statusCode), (messageKey ? muted : plain)(rest));
}

export function summarize(fields: Fields): Phrase {
  return phrase(plain(messageIn(fields)), ...particulars(fields));
}

export function explain(fields: Fields): Section[] {
  const message = messageIn(fields);
  return [
    ...textSection("Message", message.includes("\n") ? message : "", "plain"),
    ...textSection("Stack", stackIn(fields), "code"),
  ];
}
