import { promisify } from "node:util";
import zlib from "node:zlib";

// A column that mostly repeats itself, such as that of kinds, is packed in less time than it would take to write.
// Any other is not.

const QUICK = { params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } };
const SAMPLE_BYTES = 16_384;
const LEAST_BYTES = 1 << 19;
const LEAST_RATIO = 30;

export function isWorthPacking(bytes: Buffer): boolean {
  const sample = bytes.subarray(bytes.length / 2).subarray(0, SAMPLE_BYTES);
  return bytes.length >= LEAST_BYTES && zlib.zstdCompressSync(sample, QUICK).length * LEAST_RATIO < sample.length;
}

export function pack(bytes: Buffer): Promise<Buffer> {
  return promisify(zlib.zstdCompress)(bytes, { ...QUICK, chunkSize: 1 << 18 });
}

export function unpack(packed: Buffer, into: Buffer): void {
  into.set(zlib.zstdDecompressSync(packed, { chunkSize: into.length + zlib.constants.Z_MIN_CHUNK }));
}
