import { readSync } from "node:fs";
import { Script } from "node:vm";
import type { LogFormat } from "../../../shared/formats/format.ts";
import { formatById } from "../../../shared/formats/index.ts";
import { InputError } from "../../../shared/model/limits.ts";
import { BlockTest } from "../../../shared/query/block-test.ts";
import type { Sought } from "../../../shared/query/syntax.ts";
import type { Batch, Tray } from "../../../shared/scan/batch.ts";
import { Scanner } from "../../../shared/scan/scanner.ts";
import { Byte, PADDING, WORKBENCH, WORKBENCH_BYTES } from "../../../shared/scan/slice.ts";
import { canChecksum, checksumOf } from "../cache/checksum.ts";

// The work on a file's bytes. It runs on worker threads, or on the engine's own when there is little of it.

/** Bytes of a file. */
export interface Stretch {
  start: number;
  end: number;
  checksum?: string;
}

export interface ScanJob extends Stretch {
  fd: number;
  format: string;
  isMidFile: boolean;
  zone: string | undefined;
  /** For the index cache, while the bytes are at hand. */
  wantsChecksum?: boolean;
  tray?: Tray;
}

export interface TestJob {
  fd: number;
  format: string;
  term: Sought;
  /** Where each record starts in the file, and then where the last one ends. */
  offsets: Float64Array;
  grammars: Uint8Array;
  mask: Uint8Array<ArrayBuffer>;
}

const workbench = Buffer.from(WORKBENCH.bytes.buffer, WORKBENCH.bytes.byteOffset);

/** The buffer is good until the next call. The length falls short if the file has shrunk. */
function readRange(fd: number, start: number, end: number): { buffer: Buffer; length: number } {
  const buffer = end - start <= WORKBENCH_BYTES ? workbench : Buffer.allocUnsafeSlow(end - start + PADDING);
  const length = readSync(fd, buffer, 0, end - start, start);
  buffer.fill(Byte.Newline, length, end - start + PADDING);
  return { buffer, length };
}

const scanners = new Map<string, Scanner>();

function scan(job: ScanJob): Batch & Pick<Stretch, "checksum"> {
  const { fd, format, start, end, isMidFile, zone, wantsChecksum, tray } = job;
  let scanner = scanners.get(format);
  if (!scanner) {
    const { fields, grammars } = formatById(format) as LogFormat;
    scanner = new Scanner(fields, grammars);
    scanners.set(format, scanner);
  }
  const { buffer, length } = readRange(fd, start, end);
  const checksum = wantsChecksum && canChecksum() ? checksumOf(buffer.subarray(0, length)) : undefined;
  return Object.assign(scanner.scan(buffer, length, isMidFile, zone, tray), { checksum });
}

function checksum({ fd, start, end }: Stretch & { fd: number }): string {
  const { buffer, length } = readRange(fd, start, end);
  return checksumOf(buffer.subarray(0, length));
}

const PATTERN_TIME_LIMIT_MS = 2000;

export function hasRegex(term: Sought): boolean {
  return term.type === "regex" || (term.type === "field" && term.regex !== undefined);
}

/** A user's regex may backtrack for ever, and only the time limit of a script can stop it. */
export function guardedBy(term: Sought, work: () => void): void {
  if (!hasRegex(term)) {
    work();
    return;
  }
  try {
    new Script("work()").runInNewContext({ work }, { timeout: PATTERN_TIME_LIMIT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new InputError("this pattern takes too long to match; avoid a repeat inside a repeat, as in (a+)+");
  }
}

/** Unwanted records are read along with their neighbours, unless there are this many bytes of them in a row. */
const MAX_GAP_BYTES = 16_384;
/** Small enough to be searched while it is still in the processor's cache. */
const BLOCK_BYTES = 1 << 18;

/** The end of the records from `first` on that are read in one go. */
function endOfBlock(offsets: Float64Array, mask: Uint8Array, first: number): number {
  let end = first + 1;
  for (let next = end; next < mask.length; next++) {
    if (offsets[next] - offsets[end] >= MAX_GAP_BYTES || offsets[next] - offsets[first] >= BLOCK_BYTES) break;
    if (mask[next] === 1) end = next + 1;
  }
  return end;
}

function boundsOf(offsets: Float64Array, first: number, end: number): Uint32Array {
  const bounds = new Uint32Array(end - first + 1);
  for (let at = 0; at < bounds.length; at++) bounds[at] = offsets[first + at] - offsets[first];
  return bounds;
}

/** One search is many jobs for each of its terms. */
const blockTests = new Map<string, BlockTest>();
const MAX_KEPT_TESTS = 16;

function testFor(term: Sought, format: string): BlockTest {
  const key = JSON.stringify([term, format]);
  const blockTest = blockTests.get(key) ?? new BlockTest(term, formatById(format) as LogFormat);
  if (blockTests.size === MAX_KEPT_TESTS) blockTests.clear();
  blockTests.set(key, blockTest);
  return blockTest;
}

function test({ fd, format, term, offsets, grammars, mask }: TestJob): Uint8Array<ArrayBuffer> {
  const blockTest = testFor(term, format);
  guardedBy(term, () => {
    for (let first = mask.indexOf(1); first >= 0; ) {
      const end = endOfBlock(offsets, mask, first);
      blockTest.run({
        bytes: readRange(fd, offsets[first], offsets[end]).buffer,
        bounds: boundsOf(offsets, first, end),
        grammars: grammars.subarray(first, end),
        mask: mask.subarray(first, end),
      });
      first = mask.indexOf(1, end);
    }
  });
  return mask;
}

export const JOBS = { scan, test, checksum };
export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobResult<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>;
