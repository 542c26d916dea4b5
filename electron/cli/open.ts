import { createReadStream, statSync } from "node:fs";
import { InputError } from "../../shared/model/limits.ts";
import { Engine } from "../engine/engine.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { Session } from "../engine/session.ts";
import type { Source } from "../engine/sources/source.ts";
import { Spool } from "../engine/sources/spool.ts";
import { tell } from "./terminal.ts";

export interface CommonOptions {
  json?: boolean;
  format?: string;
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

function streamAt(path: string): AsyncIterable<Uint8Array> | undefined {
  if (path === "-" || path === "/dev/stdin") return process.stdin;
  try {
    return statSync(path).isFIFO() ? createReadStream(path) : undefined;
  } catch {
    // Opening it as a file will say what is wrong.
    return undefined;
  }
}

/** Sets a source up without reading it. */
export function prepare(path: string, { format, showSecrets = false }: CommonOptions, engine = new Engine()): Opened {
  const session = new Session(engine);
  session.revealSecrets(showSecrets);
  const stream = streamAt(path);
  const spool = stream && new Spool();
  const source = engine.open({ id: Math.max(-1, ...engine.sources.keys()) + 1, path: spool?.path ?? path, format });
  const reader = (): Reader => {
    const { error } = source.status;
    const opened = session.reader(source.request.id);
    if (error !== null || !opened)
      throw new InputError(`${path === "-" ? "standard input" : source.status.path}: ${error ?? "no such file"}`);
    return opened;
  };
  return { engine, session, source, ended: stream && spool?.fill(stream), reader };
}

/** Reads a source to its end. */
export async function openWhole(path: string, options: CommonOptions): Promise<Opened> {
  const opened = prepare(path, options);
  await opened.ended;
  await opened.source.refresh();
  const { damage } = opened.reader().store;
  if (damage !== null) tell(`${path}: ${damage}`);
  return opened;
}

export function tellIfListIsCut({ format, index }: Reader): void {
  const remark = format.conversations?.remark?.(index);
  if (remark) tell(remark);
}
