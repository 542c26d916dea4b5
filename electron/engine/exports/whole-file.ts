import {
  type BigIntStats,
  createWriteStream,
  existsSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError, messageOf } from "../../../shared/model/limits.ts";

const SQLITE_SIDE_FILES = ["-wal", "-shm", "-journal"];

const REASONS: Record<string, string> = {
  ENOENT: "there is no such folder",
  ENOTDIR: "there is no such folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk is full",
};

/** With every link followed, as far as the path exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const whole = resolve(path);
  return dirname(path) === path ? whole : join(realPath(dirname(path)), basename(whole));
}

function statOf(path: string): BigIntStats | undefined {
  return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
}

/** A source may not exist yet, or be the copy of a stream, which has no name. */
function canBeWrittenOver(stats: BigIntStats | undefined): boolean {
  return !stats || (stats.isFile() && stats.nlink > 0);
}

/** Whether writing there would touch one of these files, or a file that SQLite keeps or would look for beside one. */
export function isAmong(target: string, sources: readonly string[]): boolean {
  const stats = statOf(target);
  if (stats && !stats.isFile()) return false;
  const files = sources.filter((source) => canBeWrittenOver(statOf(source))).map(realPath);
  return files
    .flatMap((file) => [file, ...SQLITE_SIDE_FILES.map((suffix) => file + suffix)])
    .some((file) => {
      const other = statOf(file);
      return stats ? other?.ino === stats.ino && other.dev === stats.dev : file === realPath(target);
    });
}

function draftOf(path: string, ticket: string): string {
  return join(dirname(realPath(path)), `.turnscope-${basename(ticket)}.tmp`);
}

/** Also for whoever outlives an engine that was killed while it wrote. */
export function discardDraft(path: string, ticket: string): void {
  const draft = draftOf(path, ticket);
  if (existsSync(draft)) rmSync(draft, { force: true });
}

async function replace(
  path: string,
  ticket: string,
  text: AsyncIterable<Uint8Array>,
  check: () => void,
): Promise<void> {
  const draft = draftOf(path, ticket);
  const discard = (): void => discardDraft(path, ticket);
  const mode = Number(statOf(path)?.mode ?? 0o666);
  // Opened at once, so that it cannot come into being after it was discarded.
  const fd = openSync(draft, "wx", mode);
  process.on("exit", discard);
  try {
    await pipeline(text, createWriteStream(draft, { fd, flush: true, highWaterMark: 1 << 20 }));
    check();
    renameSync(draft, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** The file is written whole or not at all, and never over a source. More of those may be opened meanwhile. */
export async function writeWhole(
  path: string,
  ticket: string,
  text: AsyncIterable<Uint8Array>,
  sources: () => string[],
): Promise<void> {
  const check = (): void => {
    if (isAmong(path, sources())) throw new InputError("it belongs to a source, and sources are never changed");
  };
  try {
    check();
    if (path.endsWith(sep) || path === "") throw new InputError("name a file, not a folder");
    // A device or a pipe must not be replaced by a file.
    if (statOf(path)?.isFile() === false) await pipeline(text, createWriteStream(path));
    else await replace(realPath(path), ticket, text, check);
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new InputError(`${path} was not written: ${reason}`);
  }
}
