import {
  closeSync,
  constants,
  ftruncateSync,
  mkdtempSync,
  openSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { statsOf } from "./bytes.ts";

/** Undefined unless the path is a named pipe's. It is opened so that no thread waits for a writer, which would hold up exit. */
export function pipeAt(path: string): AsyncIterable<Uint8Array> | undefined {
  if (!statsOf(path)?.isFIFO()) return undefined;
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

/** A private temporary file, which lets a stream or a decoded file take the same way as any log. */
export class Spool {
  readonly path: string;
  readonly fd: number;
  size = 0;
  readonly #folder = mkdtempSync(join(tmpdir(), "turnscope-"));

  constructor() {
    this.path = join(this.#folder, "spool");
    this.fd = openSync(this.path, "ax+", 0o600);
    process.on("exit", this.unlink);
    // Linux can open a file by its descriptor, so there it needs no name that a killed process would leave behind.
    if (process.platform !== "linux") return;
    this.unlink();
    this.path = `${realpathSync("/proc/self")}/fd/${this.fd}`;
  }

  append(bytes: Uint8Array): void {
    writeFileSync(this.fd, bytes);
    this.size += bytes.length;
  }

  truncate(size: number): void {
    if (size < this.size) ftruncateSync(this.fd, size);
    this.size = size;
  }

  /** Resolves when the stream ends. */
  async fill(stream: AsyncIterable<Uint8Array>): Promise<void> {
    for await (const bytes of stream) this.append(bytes);
  }

  /** Whoever has the file open keeps it, and however the process ends, nothing is left behind. */
  readonly unlink = (): void => {
    process.off("exit", this.unlink);
    rmSync(this.#folder, { recursive: true, force: true });
  };

  close(): void {
    closeSync(this.fd);
    this.unlink();
  }
}
