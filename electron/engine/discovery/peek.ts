import { dirname } from "node:path";
import type { Format, LogFormat } from "../../../shared/formats/format.ts";
import { tryParseJson } from "../../../shared/model/json.ts";
import { maskText } from "../../../shared/secrets/mask.ts";
import { titleOf } from "../pages/conversations.ts";
import { Reader } from "../pages/reader.ts";
import { SNIFFED_BYTES, sniff } from "../sources/files/sniff.ts";
import { LogStore } from "../sources/log-store.ts";
import { WorkerPool } from "../workers/pool.ts";

interface Peek {
  format: Format;
  isConfident: boolean;
  /** That of its first conversation. */
  title: string | null;
  /** Where the program that wrote it was run. */
  folder: string | null;
}

const WORKING_FOLDER = /"cwd"\s*:\s*("(?:[^"\\]|\\.){1,1000}")/;

async function firstTitle(path: string, format: LogFormat): Promise<string | null> {
  const head = { named: path, folder: dirname(path), byteLimit: SNIFFED_BYTES, findMore: async () => [] };
  // So little is read that no thread is started.
  const store = new LogStore(head, format, { pool: new WorkerPool(), chunkBytes: 1 << 20 });
  try {
    await store.refresh({ signal: new AbortController().signal, advanced() {}, notice() {} });
    const [root] = [...store.index.conversations].filter(([id]) => id !== 0).map(([, step]) => step);
    return root === undefined ? null : titleOf(new Reader(0, store, false), root);
  } finally {
    store.close();
  }
}

/** What the head of a file says of it, masked. Undefined for what is no source. */
export async function peek(path: string): Promise<Peek | undefined> {
  const sniffed = await sniff(path);
  if (!sniffed) return undefined;
  const { format, isConfident, head } = sniffed;
  const folder = tryParseJson(WORKING_FOLDER.exec(head)?.[1] ?? "");
  const hasTitle = format.storage === "log" && format.conversations && isConfident;
  return {
    format,
    isConfident,
    title: hasTitle ? await firstTitle(path, format).catch(() => null) : null,
    folder: typeof folder === "string" ? maskText(folder) : null,
  };
}
