import { promisify } from "node:util";
import { brotliCompress, brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

// A column that mostly repeats itself, such as that of kinds, is packed in less time than it would take to write.
// Any other is not.

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };
const SAMPLE_BYTES = 16_384;
const LEAST_RATIO = 12;

export function isWorthPacking(bytes: Buffer): boolean {
  const sample = bytes.subarray(bytes.length / 2).subarray(0, SAMPLE_BYTES);
  return brotliCompressSync(sample, FASTEST).length * LEAST_RATIO < sample.length;
}

export function pack(bytes: Buffer): Promise<Buffer> {
  return promisify(brotliCompress)(bytes, { ...FASTEST, chunkSize: 1 << 20 });
}

export function unpack(packed: Buffer, into: Buffer): void {
  into.set(brotliDecompressSync(packed, { chunkSize: Math.max(into.length + 1, constants.Z_MIN_CHUNK) }));
}
