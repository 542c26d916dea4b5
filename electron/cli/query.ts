import { once } from "node:events";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { jsonLine } from "../../shared/model/inert.ts";
import type { Tone } from "../../shared/model/phrase.ts";
import type { Row } from "../../shared/model/tables.ts";
import { formatDuration, isoTime } from "../../shared/model/units.ts";
import type { EventRow } from "../../shared/protocol.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import { eventObject, eventRow } from "../engine/pages/events.ts";
import type { Reader } from "../engine/pages/reader.ts";
import type { Entry, View } from "../engine/views/view.ts";
import { type CommonOptions, openWhole, prepare } from "./open.ts";
import { searched } from "./scoped.ts";
import { phraseLine, printLines, tell, toned } from "./terminal.ts";

interface QueryOptions extends CommonOptions {
  tail?: number;
  follow?: boolean;
  count?: boolean;
  context?: number;
  sort?: "duration";
}

const LEVEL_TONES: Record<string, Tone> = { warn: "warn", error: "bad", fatal: "bad" };

function asText({ line, file, ref, time, level, kind, summary, durationMs }: EventRow): string {
  const clock = time === null ? "" : (isoTime(time) ?? new Date(time).toISOString().slice(11, -1));
  return [
    toned((file ? `${basename(file)}:${line}` : String(line ?? `#${ref.offset}`)).padStart(7), "muted"),
    toned(clock.padEnd(24), "muted"),
    toned((level ?? "").padEnd(5), LEVEL_TONES[level ?? ""] ?? "plain"),
    toned(kind.padEnd(14), "plain"),
    phraseLine(summary) + (durationMs === null ? "" : toned(` (${formatDuration(durationMs)})`, "muted")),
  ].join("  ");
}

function lineFor(
  reader: Reader,
  { row, isContext }: Entry,
  { json, context }: QueryOptions,
  isRevised = false,
): string {
  if (json) return jsonLine(Object.assign(eventObject(reader, row, isContext), isRevised ? { isRevised } : undefined));
  return (
    (context ? (isContext ? " " : ">") : "") +
    asText(eventRow(reader, row)) +
    (isRevised ? toned(" (revised)", "muted") : "")
  );
}

function* entriesOf(view: View, start: number): Generator<Entry> {
  for (let position = start, end = view.count; position < end; position++) yield view.at(position);
}

/** Lets the lines of one record arrive together. */
const SETTLE_MS = 20;

async function follow(path: string, query: string, options: QueryOptions): Promise<void> {
  const opened = prepare(path, options);
  const { engine, source, ended } = opened;
  /** How far each file or stored conversation has been printed, which holds even when the source is read anew. */
  const printedTo = new Map<number, { offset: number; line?: string }>();
  let walked: { index: object; row: Row } | undefined;
  let toldOf = 0;
  let lastTrouble: string | null = null;
  let isLastRound = false;
  const finish = (): void => {
    isLastRound = true;
    engine.emit("change");
  };
  void ended?.then(finish, finish);

  source.follow();
  await source.refresh();
  if (source.status.phase === "waiting" && !source.status.trouble) tell(`waiting for ${path} to be created`);
  for (let tail = options.tail; ; tail = undefined) {
    const changed = once(engine, "change");
    const isEnded = isLastRound;
    if (isEnded) await source.refresh();
    const { phase, notice, trouble } = source.status;
    // A stream is expected to break off anywhere until it has ended.
    const news = ended && !isEnded ? null : trouble;
    if (news !== null && news !== lastTrouble) tell(news);
    lastTrouble = news;
    if (notice && notice.at > toldOf) tell(notice.text);
    toldOf = notice?.at ?? 0;
    if (phase !== "waiting" && (source.store || phase === "failed")) {
      const view = await searched(opened, query, options);
      const reader = opened.reader();
      const { store, index } = reader;
      // The last event of each file may have gained lines, or made way for another file's.
      const again = walked?.index === index ? Math.max(0, walked.row - printedTo.size) : 0;
      const start = view.positionOf(source.request.id, again);
      const end = view.positionOf(source.request.id, isEnded ? index.events.length : store.wholeEvents);
      const lines = function* (): Generator<string> {
        // Printing may wait for the reader of the pipe, and the file may be cleared meanwhile.
        for (let position = start; position < Math.min(end, view.count) && store.index === index; position++) {
          const entry = view.at(position);
          const { row } = entry;
          const { generation, offset } = store.placeOf(row);
          walked = { index, row: row + 1 };
          const last = printedTo.get(generation);
          const isAgain = offset === last?.offset;
          if (offset < (last?.offset ?? -1) || (isAgain && last.line === undefined)) continue;
          const line = position >= end - (tail ?? end) ? lineFor(opened.reader(), entry, options) : undefined;
          printedTo.set(generation, { offset, line });
          if (line === undefined || (isAgain && line === last.line)) continue;
          yield isAgain ? lineFor(opened.reader(), entry, options, true) : line;
        }
      };
      await printLines(lines());
    }
    if (isEnded) return ended;
    await changed;
    await setTimeout(SETTLE_MS);
  }
}

export async function query(path: string, text: string | undefined, options: QueryOptions): Promise<void> {
  // A faulty query is refused before a large file is read.
  parseQuery(text ?? "");
  if (options.follow) return follow(path, text ?? "", options);
  const opened = await openWhole(path, options);
  const view = await searched(opened, text ?? "", options.count ? {} : options);
  const count = Math.min(view.count, options.tail ?? view.count);
  if (options.count) return printLines([String(count)]);
  const reader = opened.reader();
  return printLines(entriesOf(view, view.count - count).map((entry) => lineFor(reader, entry, options)));
}
