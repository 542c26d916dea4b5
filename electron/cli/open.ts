import { InputError } from "../../shared/model/limits.ts";
import type { ReadingOptions } from "../../shared/protocol.ts";
import { DamagedEntry } from "../engine/cache/entry.ts";
import { Engine } from "../engine/engine.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { Session } from "../engine/session.ts";
import { reasonFor } from "../engine/sources/reasons.ts";
import type { Source } from "../engine/sources/source.ts";
import { pipeAt, Spool } from "../engine/sources/spool.ts";
import { withProgress } from "./progress.ts";
import { tell } from "./terminal.ts";

export interface CommonOptions extends ReadingOptions {
  json?: boolean;
  showSecrets?: boolean;
}

export interface Opened {
  engine: Engine;
  session: Session;
  source: Source;
  /** For a stream: resolves when it has ended. */
  ended: Promise<void> | undefined;
  /** Throws, in the user's words, if the source cannot be read. */
  reader(): Reader;
}

/** The engine of a command that ends soon. */
export const briefEngine = new Engine({ cache: { isLazy: true } });

/** Sets a source up without reading it. */
export function prepare(path: string, options: CommonOptions, engine = briefEngine): Opened {
  const { format, zone, rotated, showSecrets = false } = options;
  const session = new Session(engine);
  session.revealSecrets(showSecrets);
  const stream = path === "-" || path === "/dev/stdin" ? process.stdin : pipeAt(path);
  const spool = stream && new Spool();
  const source = engine.open({
    id: Math.max(-1, ...engine.sources.keys()) + 1,
    path: spool?.path ?? path,
    format,
    zone,
    rotated,
  });
  const refusal = (reason: string): InputError =>
    new InputError(`${path === "-" ? "standard input" : spool ? path : source.status.path}: ${reason}`);
  const ended = stream && spool?.fill(stream).catch((error) => Promise.reject(refusal(reasonFor(error))));
  const reader = (): Reader => {
    const { error } = source;
    const opened = session.reader(source.request.id);
    if (error !== null && source.cause instanceof DamagedEntry) throw source.cause;
    if (error !== null || !opened) throw refusal(error ?? "no such file");
    return opened;
  };
  return { engine, session, source, ended, reader };
}

/** Reads a source to its end. */
export async function openWhole(path: string, options: CommonOptions): Promise<Opened> {
  const opened = prepare(path, options);
  await opened.ended;
  await withProgress(
    `Reading ${opened.source.status.name}`,
    opened.source.refresh(),
    () => opened.source.status.progress,
  );
  const { damage } = opened.reader().store;
  if (damage !== null) tell(`${path}: ${damage}`);
  return opened;
}

export function tellIfListIsCut({ format, index }: Reader): void {
  const remark = format.conversations?.remark?.(index);
  if (remark) tell(remark);
}
