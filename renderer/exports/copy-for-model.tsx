import { ClipboardCopy } from "lucide-react";
import type { ReactNode } from "react";
import type { BundleSubject } from "../../shared/exports.ts";
import { IconButton } from "../ui/controls.tsx";
import { copyForModel } from "./exporting.ts";

export function CopyForModel({ subject }: { subject: BundleSubject }): ReactNode {
  return <IconButton icon={ClipboardCopy} label="Copy for a model" onClick={() => copyForModel(subject)} />;
}
