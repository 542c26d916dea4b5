import type { ReactNode } from "react";
import { formatBytes } from "../../shared/model/units.ts";
import { engine } from "../engine/connection.ts";
import { useExporting } from "./exporting.ts";

/** For the status bar. */
export function ExportProgress(): ReactNode {
  const status = useExporting((state) => state.status);
  if (!status) return null;
  return (
    <>
      <progress aria-label="Exporting" value={status.progress || undefined} />
      <span>Exporting {formatBytes(status.bytes)}</span>
      <button type="button" aria-label="Cancel the export" onClick={() => engine().cancelExport()}>
        Cancel
      </button>
    </>
  );
}
