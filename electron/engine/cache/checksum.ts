import { createRequire } from "node:module";
import type * as XxHash from "@node-rs/xxhash";

export const CHECKSUM_LENGTH = 16;

// The library's allocator would reserve 1 GiB for a second thread, which counts against a cap on memory.
// Only the main thread can set a variable for it, so this does not wait for the first checksum.
process.env.MIMALLOC_ARENA_RESERVE ??= "0";

let library: typeof XxHash | undefined;

/** XXH3, which guards against accidents, not forgery. */
export function checksumOf(bytes: Uint8Array): string {
  // Loading it takes a while, and only large files come here.
  library ??= createRequire(import.meta.url)("@node-rs/xxhash") as typeof XxHash;
  // The library's one-call form is ten times slower.
  return library.xxh3.Xxh3.withSeed().update(bytes).digest().toString(16).padStart(CHECKSUM_LENGTH, "0");
}

/** The library's binary is an optional package, which an install may have left out. */
export function canChecksum(): boolean {
  try {
    return checksumOf(new Uint8Array()) !== "";
  } catch {
    return false;
  }
}
