import type { ExportId } from "../../../shared/exports.ts";
import { atif } from "./atif.ts";
import { csv } from "./csv.ts";
import type { Exporter } from "./exporter.ts";
import { html } from "./html.ts";
import { jsonl } from "./jsonl.ts";
import { markdown } from "./markdown.ts";
import { otlp } from "./otlp.ts";
import { prompts } from "./prompts.ts";

/** The one list behind the command and the dialog. */
export const EXPORTERS: Record<ExportId, Exporter> = { jsonl, csv, markdown, html, atif, otlp, prompts };
