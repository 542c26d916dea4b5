import { create } from "zustand";
import type { BundleSubject, ExportRequest, ExportStatus } from "../../shared/exports.ts";
import { messageOf } from "../../shared/model/limits.ts";
import { sentence } from "../../shared/model/phrase.ts";
import { formatBytes } from "../../shared/model/units.ts";
import type { SourceId } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { copy, toast } from "../state/actions.ts";
import { useApp } from "../state/store.ts";

const POLL_MS = 100;

/** The export that is under way, or why the last one failed. */
export const useExporting = create<{ status: ExportStatus | null; error: string | null }>(() => ({
  status: null,
  error: null,
}));

export function offerExport(): void {
  if (useExporting.getState().status) toast("Wait for the export that is under way, or cancel it");
  else useApp.setState({ dialog: { type: "export" } });
}

async function watch(): Promise<void> {
  for (;;) {
    const status = await engine().exportStatus();
    if (status === null) return toast("Export cancelled");
    if (status.error !== null) throw new Error(status.error);
    if (status.phase === "done") return toast(`Exported ${formatBytes(status.bytes)}`);
    useExporting.setState({ status });
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export async function runExport(request: ExportRequest): Promise<void> {
  useExporting.setState({ error: null });
  try {
    if (await host.saveExport(await engine().prepareExport(request))) await watch();
    else await engine().cancelExport();
  } catch (error) {
    useExporting.setState({ error: messageOf(error) });
  } finally {
    useExporting.setState({ status: null });
  }
}

export async function copyForModel(subject: BundleSubject): Promise<void> {
  try {
    const text = await engine().bundleForModel(subject);
    await copy(text, `Copied ${formatBytes(new Blob([text]).size)} for a model, with secrets masked`);
  } catch (error) {
    toast(`Nothing was copied. ${sentence(messageOf(error))}.`);
  }
}

export async function copyConversationForModel(source: SourceId): Promise<void> {
  const shown = useApp.getState().conversations[source] ?? (await engine().conversations(source, 0, 1)).items[0]?.ref;
  if (shown) await copyForModel(shown);
  else toast("This source has no conversations");
}
