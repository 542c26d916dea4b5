import type { Endpoint, LogFormat } from "../../../shared/formats/format.ts";
import { printJson, tryParseJson } from "../../../shared/model/json.ts";
import { InputError, messageOf, Unavailable } from "../../../shared/model/limits.ts";
import type { Row } from "../../../shared/model/tables.ts";
import { FileMembers } from "./files/members.ts";
import type { Scanning } from "./indexer.ts";
import { LogStore } from "./log-store.ts";
import { Spool } from "./spool.ts";
import type { Progress } from "./store.ts";

const TIMEOUT_MS = 5000;
const MAX_REPLY_BYTES = 64 << 20;

/** The server's own address is enough, but the whole endpoint may be given, with its filters. */
function addressOf(given: string, { path, parameters }: Endpoint): URL {
  const url = URL.parse(given);
  if (!url || url.username || url.password) throw new InputError("this is not a plain http or https address");
  const base = url.pathname.replace(/\/+$/, "");
  url.pathname = base.endsWith(path) ? base : base + path;
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url;
}

async function download(url: URL, signal: AbortSignal): Promise<string> {
  try {
    // A redirect could lead to a host that the user never named.
    const response = await fetch(url, {
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    if (!response.ok) throw new Error(`it answers ${url.pathname} with status ${response.status}`);
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of response.body ?? []) {
      size += part.length;
      if (size > MAX_REPLY_BYTES) throw new Error(`its answer is over the limit of ${MAX_REPLY_BYTES >> 20} MiB`);
      parts.push(part);
    }
    return Buffer.concat(parts).toString();
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    throw new Unavailable(
      `the server cannot be read: ${cause?.code === "ECONNREFUSED" ? "nothing is listening there" : messageOf(cause ?? error)}`,
    );
  }
}

/** A server that shows its newest rows and gives them no ids. What is new in each answer is appended to a log. */
export class ServerStore extends LogStore {
  readonly #url: URL;
  readonly #endpoint: Endpoint;
  readonly #spool: Spool;
  #previous: string[] = [];
  /** The offsets of the rows that follow a gap. */
  readonly #gaps = new Set<number>();

  constructor(address: string, format: LogFormat, endpoint: Endpoint, scanning: Scanning) {
    const url = addressOf(address, endpoint);
    const spool = new Spool();
    super(new FileMembers(spool.path), format, scanning);
    spool.unlink();
    this.#url = url;
    this.#endpoint = endpoint;
    this.#spool = spool;
  }

  override async refresh(progress: Progress): Promise<void> {
    const rows = this.#endpoint
      .rowsOf(tryParseJson(await download(this.#url, progress.signal)))
      ?.map((row) => printJson(row));
    if (!rows) throw new Unavailable(`the server does not answer as ${this.format.name} does`);
    const unseen = Map.groupBy(this.#previous, (row) => row);
    // After a restart its buffer may reach further back than before, and those rows are older than ours.
    const firstKnown = rows.findIndex((row) => unseen.has(row));
    const fresh = rows.slice(Math.max(0, firstKnown)).filter((row) => unseen.get(row)?.pop() === undefined);
    if (firstKnown < 0 && rows.length > 0 && this.#previous.length > 0) {
      this.#gaps.add(this.#spool.size);
      progress.notice(
        `Rows may have been missed: the server keeps only its last ${rows.length}, and none of them had been seen. Its log file has them all.`,
      );
    }
    if (rows.length > 0) this.#previous = rows;
    if (fresh.length > 0) this.#spool.append(Buffer.from(`${fresh.join("\n")}\n`));
    await super.refresh(progress);
  }

  override markerAt(row: Row): string | null {
    return this.#gaps.has(this.index.events.offsetOf(row)) ? "after a gap" : null;
  }

  override close(): void {
    super.close();
    this.#spool.close();
  }
}
