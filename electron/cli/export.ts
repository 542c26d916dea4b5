import { fstatSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { ExportId } from "../../shared/exports.ts";
import { InputError } from "../../shared/model/limits.ts";
import { parseQuery } from "../../shared/query/parse.ts";
import { EXPORTERS } from "../engine/exports/exporters.ts";
import { ExportJob, openFiles } from "../engine/exports/job.ts";
import { isAmong } from "../engine/exports/whole-file.ts";
import { findConversation } from "./find-conversation.ts";
import { type CommonOptions, openWhole } from "./open.ts";
import { withProgress } from "./progress.ts";

export interface ExportOptions extends CommonOptions {
  as: ExportId;
  conversation?: string;
  column?: string[];
  output?: string;
}

export async function exportSource(path: string, query: string | undefined, options: ExportOptions): Promise<void> {
  const { as, output = "-", column: columns } = options;
  const exporter = EXPORTERS[as];
  if (columns && exporter.of !== "view") throw new InputError(`--as ${as} has no columns`);
  // A faulty query is refused before a large file is read.
  parseQuery(query ?? "");
  const { engine, session, source, reader } = await openWhole(path, options);
  const { id } = source.request;
  const root = options.conversation === undefined ? undefined : findConversation(reader(), options.conversation);
  const conversation = root === undefined ? undefined : { source: id, conversation: reader().index.steps.name[root] };
  const view = { sources: [id], query: query ?? "" };
  const job = new ExportJob(session, { as, view, columns, conversation }, exporter);
  // The shell may have put a file behind either stream.
  const piped = path === "-" || path === "/dev/stdin" ? ["/dev/stdin"] : [];
  if (output === "-" && isAmong("/dev/stdout", [...openFiles(engine), ...piped]))
    throw new InputError("standard output leads to the source, and sources are never changed");
  const writing =
    output === "-" ? job.deliver((text) => pipeline(text, process.stdout, { end: false })) : job.saveAs(output, piped);
  // Text that goes to a reader shows its own progress.
  await (output === "-" && !fstatSync(1).isFile()
    ? writing
    : withProgress("Exporting", writing, () => job.status.progress));
  if (job.status.error !== null) throw new InputError(job.status.error);
}
