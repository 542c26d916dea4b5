import { basename, dirname, join } from "node:path";
import zlib from "node:zlib";
import { readHead } from "../bytes.ts";
import { compressionOf } from "../unpacker.ts";
import { FolderScan } from "./folder-scan.ts";

const STAMP = String.raw`(?:\.(\d{1,4})|\.old|[._-]\d{4}-?\d\d-?\d\d(?:[T_-]?\d[\d.:-]*)?)`;
export const PACKED = /\.(?:gz|zst)$/;
/** What logrotate and its like add to a name: a number or a date. Some put it before the extension. */
const STAMP_LAST = new RegExp(`${STAMP}$`);
const STAMP_WITHIN = new RegExp(String.raw`${STAMP}(?=\.[a-z]+$)`, "i");

/** How much of its beginning tells one file from another. */
export const BEGINNING_BYTES = 1024;
/** zstd gives nothing until it has a whole block. */
const PACKED_BEGINNING_BYTES = { gzip: 4096, zstd: 132 * 1024 };

/** The name that a file had before it was rotated. */
export function nameBeforeRotation(path: string): string {
  return join(dirname(path), basename(path).replace(PACKED, "").replace(STAMP_LAST, ""));
}

/** The files that were rotated away from a name, oldest first by their names. One that is being packed just now counts once. */
export function rotatedSiblings(path: string): string[] {
  const files = new Set(new FolderScan(dirname(path), 0).newFiles());
  const siblings = [...files].flatMap((file) => {
    const name = basename(file).replace(PACKED, "");
    const stamp = [STAMP_LAST, STAMP_WITHIN].find((one) => name.replace(one, "") === basename(path))?.exec(name);
    if (!stamp || (PACKED.test(file) && files.has(file.replace(PACKED, "")))) return [];
    return [{ file, number: Number(stamp[1] ?? 0) }];
  });
  return siblings.sort((a, b) => b.number - a.number || a.file.localeCompare(b.file)).map(({ file }) => file);
}

/** Whether a file, packed or not, begins with these bytes. */
export function beginsWith(path: string, beginning: Buffer): boolean {
  try {
    let head = readHead(path, PACKED_BEGINNING_BYTES.zstd);
    const compression = compressionOf(head);
    const { Z_SYNC_FLUSH, ZSTD_e_flush } = zlib.constants;
    if (compression === "gzip")
      head = zlib.gunzipSync(head.subarray(0, PACKED_BEGINNING_BYTES.gzip), { finishFlush: Z_SYNC_FLUSH });
    if (compression === "zstd")
      head = zlib.zstdDecompressSync(head, { finishFlush: ZSTD_e_flush, maxOutputLength: 64 << 20 });
    return beginning.length > 0 && head.subarray(0, beginning.length).equals(beginning);
  } catch {
    // It is gone again, damaged or not the user's to read, so it cannot stand in for anything.
    return false;
  }
}
