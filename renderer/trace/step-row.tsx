import {
  Bot,
  Brain,
  ChevronDown,
  ChevronRight,
  CircleHelp,
  Cpu,
  Dot,
  Flag,
  type LucideIcon,
  MessageSquare,
  ShieldCheck,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { StepKindName } from "../../shared/model/step.ts";
import { formatDuration } from "../../shared/model/units.ts";
import type { StepRow } from "../../shared/protocol.ts";
import { alertOfMarks, CompactMark, Marks } from "../findings/marks.tsx";
import type { Highlight } from "../ui/words.tsx";
import { Badges, LogText, PhraseText } from "../ui/words.tsx";

export const STEP_ROW_HEIGHT = 28;
export const SELECTED_STEP_ID = "selected-step";
const INDENT = 16;

const ICONS: Partial<Record<StepKindName, LucideIcon>> = {
  message: MessageSquare,
  thinking: Brain,
  tool: Wrench,
  approval: ShieldCheck,
  clarification: CircleHelp,
  subagent: Bot,
  request: Cpu,
  span: Flag,
};

interface Bar {
  /** From 0 to 1 across the part of the track that is in sight. */
  from: number;
  to: number;
  isTimed: boolean;
}

/** A step with no length is a point, so that it is not taken for one that lasted. */
function BarView({
  row,
  bar: { from, to, isTimed },
  isParent,
}: {
  row: StepRow;
  bar: Bar;
  isParent: boolean;
}): ReactNode {
  const isPoint = row.durationMs === null && !isParent && (!isTimed || from === to);
  const left = isPoint ? (from + to) / 2 : from;
  if (left > 1 || to < 0) return null;
  const width = isPoint ? undefined : `${(Math.min(1, to) - Math.max(0, from)) * 100}%`;
  return (
    <i
      className={isPoint ? "point" : isParent ? "bar parent" : "bar"}
      data-status={row.status}
      style={{ left: `${Math.max(0, left) * 100}%`, width }}
    />
  );
}

interface StepRowProps {
  row: StepRow;
  depth: number;
  /** Undefined for a step with nothing below it. */
  isExpanded: boolean | undefined;
  hidesTrouble: boolean;
  isSelected: boolean;
  runningMs: number | null;
  bar: Bar;
  highlight: Highlight | undefined;
  onSelect(): void;
  onToggle(): void;
  onFit(): void;
}

export function StepRowView({
  row,
  depth,
  isExpanded,
  hidesTrouble,
  isSelected,
  runningMs,
  bar,
  highlight,
  onSelect,
  onToggle,
  onFit,
}: StepRowProps): ReactNode {
  const { kind, status, name, words, badges } = row;
  const Icon = isExpanded === undefined ? (ICONS[kind] ?? Dot) : isExpanded ? ChevronDown : ChevronRight;
  const alert =
    status === "failed" ? "bad" : status === "refused" || status === "unfinished" || hidesTrouble ? "warn" : undefined;
  // A notice beside a badge would say the same thing twice.
  const namesFinding =
    status === "ok" && row.findings.length === 1 && (badges.length === 0 || row.findings[0].severity !== "notice");
  const durationMs = runningMs ?? row.durationMs;
  return (
    <div
      role="treeitem"
      id={isSelected ? SELECTED_STEP_ID : undefined}
      aria-level={depth}
      aria-expanded={isExpanded}
      aria-selected={isSelected}
      className="list-row step-row"
      data-kind={kind}
      data-alert={alert === "bad" ? alert : (alertOfMarks(row.findings) ?? alert)}
      onClick={onSelect}
      onDoubleClick={onFit}
    >
      <span className="step-label" style={{ paddingLeft: (depth - 1) * INDENT }}>
        <span
          className={isExpanded === undefined ? "step-icon" : "step-icon twisty"}
          aria-hidden
          onClick={isExpanded === undefined ? undefined : onToggle}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          <Icon />
        </span>
        <span className="clipped muted">
          <span className={depth === 1 ? "step-name strong" : "step-name"}>
            <LogText text={name} highlight={highlight} />
          </span>{" "}
          <PhraseText words={words} highlight={highlight} />
        </span>
        <Badges badges={badges} />
        {namesFinding && <Marks findings={row.findings} />}
        <CompactMark findings={row.findings} />
      </span>
      <span className={runningMs === null ? "mono right muted" : "mono right warn"}>
        {durationMs !== null && formatDuration(durationMs)}
      </span>
      <span className="track" aria-hidden>
        <BarView row={row} bar={bar} isParent={isExpanded !== undefined} />
      </span>
    </div>
  );
}
