import { readFileSync } from "node:fs";
import { EXPORTERS } from "../../electron/engine/exports/exporters.ts";
import { ExportJob } from "../../electron/engine/exports/job.ts";
import type { ExportId, ExportRequest } from "../../shared/exports.ts";
import type { open } from "./engine.ts";
import { scratchFile } from "./scratch.ts";

type Opened = Awaited<ReturnType<typeof open>>;

export function jobFor({ id, session }: Opened, as: ExportId, request: Partial<ExportRequest> = {}) {
  return new ExportJob(session, { as, view: { sources: [id], query: "" }, ...request }, EXPORTERS[as]);
}

export async function exported(...asked: Parameters<typeof jobFor>) {
  const job = jobFor(...asked);
  const path = scratchFile("export.json");
  await job.saveAs(path);
  if (job.status.error) throw new Error(job.status.error);
  return { path, text: readFileSync(path, "utf8") };
}
