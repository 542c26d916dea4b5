import { lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { app } from "electron";
import * as z from "zod/mini";
import { isUrl } from "../../shared/model/address.ts";
import { readingSchema } from "../host/settings-file.ts";
import type { Arguments } from "./arguments.ts";

/** Names that mean something else in another process. */
const OWN_STREAM = /^(?:-$|\/dev\/stdin$|\/dev\/fd\/|\/proc\/self\/)/;
/** Chromium cuts its message at 32 KiB, and it holds each path twice. */
const MAX_HANDED_BYTES = 12_000;
/** On Linux it makes a socket in the temporary folder, and crashes if the whole path is too long for one. */
const MAX_TEMPORARY_FOLDER_BYTES = 70;

const handedSchema = z.object({ sources: z.array(z.string()), reading: readingSchema });

/** Electron also refuses the lock where it cannot be written, and then no app has taken the files. */
function isLockHeld(): boolean {
  try {
    lstatSync(join(app.getPath("userData"), process.platform === "win32" ? "lockfile" : "SingletonLock"));
    return true;
  } catch {
    return false;
  }
}

/**
 * Hands the arguments to the app that is running on the same settings folder, and returns whether there was one. If
 * not, this process receives those of later ones. With arguments that cannot be handed over, it does neither.
 */
export function handOver({ sources, reading }: Arguments, receive: (handed: Arguments) => void): boolean {
  const handed = { sources: sources.map((source) => (isUrl(source) ? source : resolve(source))), reading };
  const isTooLong = Buffer.byteLength(JSON.stringify(handed)) > MAX_HANDED_BYTES;
  const lacksSocket = process.platform === "linux" && Buffer.byteLength(tmpdir()) > MAX_TEMPORARY_FOLDER_BYTES;
  if (isTooLong || lacksSocket || sources.some((source) => OWN_STREAM.test(source))) return false;
  app.on("second-instance", (_event, _argv, _folder, data) => {
    const { data: received = { sources: [], reading: {} } } = handedSchema.safeParse(data);
    receive(received);
  });
  return !app.requestSingleInstanceLock(handed) && isLockHeld();
}
