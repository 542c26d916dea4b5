import { closeSync, ftruncateSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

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
