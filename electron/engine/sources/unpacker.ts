import zlib, { type Gunzip } from "node:zlib";
import {
  FREELY_UNPACKED_BYTES,
  InputError,
  MAX_UNPACKED_BYTES,
  MAX_UNPACKING_RATIO,
} from "../../../shared/model/limits.ts";
import { formatBytes, formatCount } from "../../../shared/model/units.ts";

export type Compression = "gzip" | "zstd";

export function compressionOf(head: Buffer): Compression | undefined {
  const magic = head.toString("hex", 0, 4);
  // The second kind of zstd frame holds no data, and some packers begin with one.
  return magic.startsWith("1f8b") ? "gzip" : /^(?:28b52ffd|5.2a4d18)$/.test(magic) ? "zstd" : undefined;
}

const PIECE_BYTES = 1 << 16;

/** Unpacks every member of a compressed file as its bytes come. On damage, what was unpacked before it stands. */
export class Unpacker {
  readonly #compression: Compression;
  readonly #onBytes: (bytes: Buffer) => void;
  #stream: Gunzip | undefined;
  #taken = 0;
  #unpacked = 0;
  #stoppedAt: number | undefined;
  /** Thrown by whoever takes the bytes, or a limit. It is not the file's damage. */
  #failure: unknown;

  constructor(compression: Compression, onBytes: (bytes: Buffer) => void) {
    if (compression === "zstd" && !zlib.createZstdDecompress)
      throw new InputError("reading zstd needs Node 22.15 or newer; unpack the file first");
    this.#compression = compression;
    this.#onBytes = onBytes;
  }

  get damage(): string | undefined {
    if (this.#stoppedAt === undefined) return undefined;
    return `Reading stopped near byte ${formatCount(this.#stoppedAt)}: the rest is not valid ${this.#compression}`;
  }

  async write(bytes: Buffer): Promise<void> {
    for (let rest = bytes; rest.length > 0 && this.#stoppedAt === undefined; ) {
      const used = await this.#feed(rest);
      this.#taken += used;
      rest = rest.subarray(used);
      // A stream stops at the end of a zstd frame, or at zeros after a gzip member.
      if (rest.length > 0) this.close();
      if (used === 0) this.#stoppedAt ??= this.#taken;
    }
    if (this.#failure) throw this.#failure;
  }

  close(): void {
    this.#stream?.destroy();
    this.#stream = undefined;
  }

  /** Returns how many of the bytes the stream used. */
  async #feed(bytes: Buffer): Promise<number> {
    const stream = this.#stream ?? this.#start();
    const before = stream.bytesWritten;
    const error = await new Promise((resolve) => {
      stream.removeAllListeners("close").once("close", () => resolve(stream.errored));
      stream.write(bytes, resolve);
    });
    while (stream.readableLength > 0) stream.read();
    const used = stream.bytesWritten - before;
    if (error) this.#stoppedAt = this.#taken + used;
    return used;
  }

  #start(): Gunzip {
    const create = this.#compression === "gzip" ? zlib.createGunzip : zlib.createZstdDecompress;
    const stream = create({ chunkSize: PIECE_BYTES }) as Gunzip;
    stream.on("error", () => {});
    stream.on("data", (bytes: Buffer) => {
      try {
        this.#checkSize(bytes.length, stream.bytesWritten);
        this.#onBytes(bytes);
      } catch (error) {
        this.#failure = error;
        stream.destroy(error as Error);
      }
    });
    this.#stream = stream;
    return stream;
  }

  #checkSize(more: number, packed: number): void {
    this.#unpacked += more;
    if (this.#unpacked > MAX_UNPACKED_BYTES)
      throw new InputError(`it unpacks to more than the limit of ${formatBytes(MAX_UNPACKED_BYTES)}`);
    if (this.#unpacked > Math.max(FREELY_UNPACKED_BYTES, Math.max(packed, this.#taken) * MAX_UNPACKING_RATIO))
      throw new InputError(`it unpacks to more than ${MAX_UNPACKING_RATIO} times its size; unpack it first`);
  }
}
