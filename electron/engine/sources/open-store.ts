import { statSync } from "node:fs";
import type { Format } from "../../../shared/formats/format.ts";
import { formatById, LOG_FORMATS } from "../../../shared/formats/index.ts";
import { isUrl } from "../../../shared/model/address.ts";
import { InputError } from "../../../shared/model/limits.ts";
import { zoneNamed } from "../../../shared/model/zone.ts";
import type { SourceRequest } from "../../../shared/protocol.ts";
import { isDatabaseHeader, readHead } from "./bytes.ts";
import { DatabaseStore } from "./database/database-store.ts";
import { FolderMembers, historyOf } from "./files/folder.ts";
import { FileMembers } from "./files/members.ts";
import type { Scanning } from "./indexer.ts";
import { LogStore } from "./log-store.ts";
import { ServerStore } from "./server-store.ts";
import type { Store } from "./store.ts";

function openServer(url: string, formatId: string | undefined, scanning: Scanning): Store {
  const format = LOG_FORMATS.find(({ id, endpoint }) => endpoint && (formatId ?? id) === id);
  if (!format?.endpoint) throw new InputError(`the format "${formatId}" cannot be read from a server`);
  return new ServerStore(url, format, format.endpoint, scanning);
}

async function openFile(path: string, format: Format | undefined, scanning: Scanning, rotated = false): Promise<Store> {
  const header = readHead(path, 100);
  if (isDatabaseHeader(header)) {
    if (format?.storage === "log")
      throw new InputError(`this is a SQLite database, and "${format.id}" is a format of logs`);
    return new DatabaseStore(path, header, format && [format]);
  }
  if (format?.storage === "database") throw new InputError("this is not a SQLite database");
  if (!rotated) return new LogStore(new FileMembers(path), format, scanning);
  const history = await historyOf(path);
  return new LogStore(new FileMembers(path, history.earlier), format ?? history.format, scanning);
}

async function openFolder(path: string, chosen: Format | undefined, scanning: Scanning): Promise<Store> {
  const members = new FolderMembers(path);
  const { format, files } = await members.choose(chosen);
  if (format.storage === "log") return new LogStore(members, format, scanning);
  if (files.length > 1) throw new InputError(`this folder holds ${files.length} databases; name one of them`);
  return openFile(files[0], format, scanning);
}

/** Chooses by content, never by name. */
export async function openStore(request: SourceRequest, common: Scanning): Promise<Store> {
  const { path, format: formatId, zone, rotated } = request;
  const scanning = { ...common, zone };
  // A zone that does not exist is refused before any reading.
  zoneNamed(zone);
  if (isUrl(path)) return openServer(path, formatId, scanning);
  const stats = statSync(path);
  const format = formatId === undefined ? undefined : formatById(formatId);
  if (stats.isDirectory()) return openFolder(path, format, scanning);
  if (!stats.isFile()) throw new InputError("this is not a regular file");
  return openFile(path, format, scanning, rotated);
}
