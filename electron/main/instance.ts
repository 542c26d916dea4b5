import { resolve } from "node:path";
import { app } from "electron";
import * as z from "zod/mini";
import { isUrl } from "../../shared/model/address.ts";
import { readingSchema } from "../host/settings-file.ts";
import type { Arguments } from "./arguments.ts";

/** Names that mean something else in another process. */
const OWN_STREAM = /^(?:-$|\/dev\/stdin$|\/dev\/fd\/|\/proc\/self\/)/;
/** Chromium cuts its message at 32 KiB, and it holds each path twice. */
const MAX_HANDED_BYTES = 12_000;

const handedSchema = z.object({ sources: z.array(z.string()), reading: readingSchema });

/**
 * Hands the arguments to the app that is running on the same settings folder, and returns whether there was one. If
 * not, this process receives those of later ones. With arguments that cannot be handed over, it does neither.
 */
export function handOver({ sources, reading }: Arguments, receive: (handed: Arguments) => void): boolean {
  const handed = { sources: sources.map((source) => (isUrl(source) ? source : resolve(source))), reading };
  const isTooLong = Buffer.byteLength(JSON.stringify(handed)) > MAX_HANDED_BYTES;
  if (isTooLong || sources.some((source) => OWN_STREAM.test(source))) return false;
  app.on("second-instance", (_event, _argv, _folder, data) => {
    const { data: received = { sources: [], reading: {} } } = handedSchema.safeParse(data);
    receive(received);
  });
  return !app.requestSingleInstanceLock(handed);
}
