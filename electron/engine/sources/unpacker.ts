import zlib, { type Gunzip } from "node:zlib";
import {
  FREELY_UNPACKED_BYTES,
  InputError,
  MAX_UNPACKED_BYTES,
  MAX_UNPACKING_RATIO,
} from "../../../shared/model/limits.ts";
import { formatCount } from "../../../shared/model/units.ts";
import { readBytes } from "./bytes.ts";

export type Compression = "gzip" | "zstd";

export function compressionOf(head: Buffer): Compression | undefined {
  const magic = head.toString("hex", 0, 4);
  // The second kind of zstd frame holds no data, and some packers begin with one.
  return magic.startsWith("1f8b") ? "gzip" : /^(?:28b52ffd|5.2a4d18)$/.test(magic) ? "zstd" : undefined;
}

const PIECE_BYTES = 1 << 18;
const OUTPUT_BYTES = 1 << 16;
const PROBE = Buffer.from("probe");

interface Position {
  packed: number;
  unpacked: number;
}

/** Unpacks every member of a compressed file as it grows. On damage, all that lies before it is still given. */
export class Unpacker {
  damage: string | undefined;
  readonly #compression: Compression;
  readonly #fd: number;
  readonly #onBytes: (bytes: Buffer) => void;
  #stream: Gunzip | undefined;
  /** Where the stream stands, and the last place that is known to lie between two members. */
  #at: Position = { packed: 0, unpacked: 0 };
  #boundary: Position = { packed: 0, unpacked: 0 };
  #given = 0;
  /** How long the last member was when it was last found to have no end. */
  #unfinishedBytes = 0;
  #isStopped = false;

  constructor(compression: Compression, fd: number, onBytes: (bytes: Buffer) => void) {
    this.#compression = compression;
    this.#fd = fd;
    this.#onBytes = onBytes;
  }

  /** `isLast` says that the file ends there, for now. */
  async unpackTo(end: number, isLast: boolean): Promise<void> {
    if (this.#isStopped) return;
    if (await this.#advance(end, PIECE_BYTES)) {
      if (isLast) await this.#checkEnd();
      return;
    }
    // A stream that fails drops what it had just unpacked, so the last stretch is taken again a byte at a time.
    const sound = this.#at.packed;
    this.#rewind();
    if (await this.#advance(sound, PIECE_BYTES)) await this.#advance(end, 1);
    this.#isStopped = true;
    this.damage = `Reading stopped near byte ${formatCount(this.#at.packed)}: the rest is not valid ${this.#compression}`;
  }

  close(): void {
    this.#stream?.destroy();
    this.#stream = undefined;
  }

  #rewind(): void {
    this.close();
    this.#at = { ...this.#boundary };
  }

  /** Returns whether it got there. */
  async #advance(end: number, step: number): Promise<boolean> {
    while (this.#at.packed < end) {
      const bytes = readBytes(this.#fd, this.#at.packed, Math.min(end, this.#at.packed + step));
      const { used, hasFailed } = await this.#feed(bytes, (unpacked) => this.#give(unpacked, bytes.length));
      this.#at.packed += used;
      if (hasFailed || used === 0) return false;
      // A stream stops at the end of a zstd frame, and at zeros after a gzip member.
      if (used === bytes.length) continue;
      this.#boundary = { ...this.#at };
      this.close();
    }
    return true;
  }

  /** A stream does not say whether it stands between members, but only there does it unpack another. */
  async #checkEnd(): Promise<void> {
    // Asking spoils the stream, and unpacking one long member again whenever it grows would take ever longer.
    const member = this.#at.packed - this.#boundary.packed;
    this.damage = undefined;
    if (member > PIECE_BYTES && member < this.#unfinishedBytes * 2) return;
    const pack = this.#compression === "gzip" ? zlib.gzipSync : zlib.zstdCompressSync;
    const answer: Buffer[] = [];
    await this.#feed(pack(PROBE), (bytes) => answer.push(bytes));
    const isWhole = Buffer.concat(answer).equals(PROBE);
    this.#unfinishedBytes = isWhole ? 0 : member;
    if (isWhole) this.#boundary = { ...this.#at };
    this.damage = isWhole ? undefined : `The file ends in the middle of its ${this.#compression} data`;
    this.#rewind();
  }

  #feed(bytes: Buffer, onData: (bytes: Buffer) => void): Promise<{ used: number; hasFailed: boolean }> {
    const create = this.#compression === "gzip" ? zlib.createGunzip : zlib.createZstdDecompress;
    this.#stream ??= create({ chunkSize: OUTPUT_BYTES }).on("error", () => {}) as Gunzip;
    const stream = this.#stream;
    const before = stream.bytesWritten;
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        while (!stream.destroyed && stream.readableLength > 0) stream.read();
        resolve({ used: stream.bytesWritten - before, hasFailed: stream.destroyed });
      };
      stream.removeAllListeners("close").removeAllListeners("data").once("close", finish);
      stream.on("data", (unpacked: Buffer) => {
        try {
          onData(unpacked);
        } catch (error) {
          reject(error);
          stream.destroy();
        }
      });
      stream.write(bytes, finish);
    });
  }

  #give(bytes: Buffer, inHand: number): void {
    const start = this.#at.unpacked;
    this.#at.unpacked += bytes.length;
    if (this.#at.unpacked <= this.#given) return;
    if (this.#at.unpacked > MAX_UNPACKED_BYTES)
      throw new InputError(`it unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 2 ** 30} GiB`);
    if (this.#at.unpacked > Math.max(FREELY_UNPACKED_BYTES, (this.#at.packed + inHand) * MAX_UNPACKING_RATIO))
      throw new InputError(`it unpacks to more than ${MAX_UNPACKING_RATIO} times its size; unpack it first`);
    this.#onBytes(bytes.subarray(this.#given - start));
    this.#given = this.#at.unpacked;
  }
}
