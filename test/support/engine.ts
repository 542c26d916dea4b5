import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll } from "vitest";
import { Engine } from "../../electron/engine/engine.ts";
import { conversationRoots } from "../../electron/engine/pages/conversations.ts";
import { eventRow } from "../../electron/engine/pages/events.ts";
import type { Reader } from "../../electron/engine/pages/reader.ts";
import { stepRow } from "../../electron/engine/pages/traces.ts";
import { Session } from "../../electron/engine/session.ts";
import { phraseText } from "../../shared/model/phrase.ts";
import { sourceTotals } from "../../shared/model/totals.ts";

import type { ReadingOptions } from "../../shared/protocol.ts";
import { fixture, ROOT, scratchFile, scratchFolder } from "./scratch.ts";

export const engine = new Engine({
  workerScript: pathToFileURL(join(ROOT, "dist/node/worker.cjs")),
  cache: { folder: scratchFolder() },
});
const DEFAULT_CHUNK_BYTES = engine.scanning.chunkBytes;
afterAll(() => engine.shutDown());

let nextId = 1;

export function textOf(path: string) {
  return readFileSync(fixture(path), "utf8");
}

export function jsonOf(path: string) {
  return JSON.parse(textOf(path));
}

export function fileWith(content: string | Uint8Array, name?: string) {
  const path = scratchFile(name);
  writeFileSync(path, content);
  return path;
}

function treeLines(reader: Reader, root: number) {
  const trace = reader.trace(root);
  return [...trace.order].map((step, position) => {
    const { name, words, badges } = stepRow(reader, trace, step);
    return (
      "  ".repeat(trace.depths[position]) +
      [name, phraseText(words), ...badges.map(({ text }) => `[${text}]`)].filter(Boolean).join(" ")
    );
  });
}

/** Opens a source in the real engine, with ways to see it as text. */
export async function open(
  path: string,
  { chunkBytes = DEFAULT_CHUNK_BYTES, ...reading }: ReadingOptions & { chunkBytes?: number } = {},
) {
  const id = nextId++;
  engine.scanning.chunkBytes = chunkBytes;
  const source = engine.open({ id, path, ...reading });
  const session = new Session(engine);
  await source.refresh();
  if (source.status.error) throw new Error(source.status.error);
  const reader = () => session.reader(id) as Reader;
  const rows = () => Array.from({ length: source.status.events }, (_, row) => eventRow(reader(), row));
  const conversation = (prefix: string) => {
    const found = session.conversations(id, 0, 1000).items.find((row) => (row.id ?? "none").startsWith(prefix));
    if (!found) throw new Error(`No conversation ${prefix}`);
    return found.ref;
  };
  return {
    id,
    source,
    session,
    reader,
    rows,
    conversation,
    totals: () => sourceTotals(reader().index),
    summaries: () => rows().map(({ summary }) => phraseText(summary)),
    fieldsAt: (line: number) => reader().fields(rows().findIndex((row) => row.line === line)),
    tree: (prefix: string) =>
      treeLines(reader(), reader().index.conversations.get(conversation(prefix).conversation) as number),
    /** All that a caller can learn, but for where things lie in the file. */
    everything: () => ({
      format: reader().format.id,
      totals: sourceTotals(reader().index),
      events: rows().map(({ ref, ...row }, at) => ({
        ...row,
        fields: reader().fields(at),
        step: session.stepOf(ref)?.step,
      })),
      trees: conversationRoots(reader()).map((root) => treeLines(reader(), root)),
    }),
    async lines(query: string) {
      const view = session.timelines.view({ sources: [id], query });
      await view.search.update();
      if (view.search.error) throw new Error(view.search.error);
      return Array.from({ length: view.count }, (_, at) => reader().index.events.lineOf(view.at(at).row));
    },
    async close() {
      session.close();
      await engine.close(id);
    },
  };
}

/** Opens a new file, with ways to change it and see what is then shown. */
export async function following(content: string | Uint8Array) {
  const path = fileWith(content);
  const log = await open(path);
  const after = async (change: () => void) => {
    change();
    await log.source.refresh();
    return log.summaries();
  };
  return { ...log, path, after, append: (more: string | Uint8Array) => after(() => appendFileSync(path, more)) };
}
