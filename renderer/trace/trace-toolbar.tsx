import { ChevronsDownUp, ChevronsUpDown, Scan, TriangleAlert, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/controls.tsx";
import { FindField } from "../ui/find-field.tsx";
import { leaveField } from "../ui/long-list.tsx";
import type { Scale } from "./waterfall.ts";

interface Props {
  sought: string;
  matches: number[] | undefined;
  selectedStep: number | undefined;
  onSeek(text: string): void;
  onMatch(direction: 1 | -1): void;
  isFailuresOnly: boolean;
  onFailuresOnly(isOn: boolean): void;
  isFolded: boolean;
  onFold(): void;
  isZoomed: boolean;
  /** In, out, or 0 to fit. */
  onZoom(direction: 1 | -1 | 0): void;
  turn: string;
  scale: Scale;
  onScale(scale: Scale): void;
}

export function TraceToolbar(props: Props): ReactNode {
  const { matches, isFailuresOnly, isFolded, isZoomed, onZoom } = props;
  const current = matches?.indexOf(props.selectedStep ?? 0) ?? -1;
  return (
    <div className="toolbar">
      <FindField
        label="Find in tree"
        text={props.sought}
        count={matches?.length}
        current={current < 0 ? undefined : current}
        onType={props.onSeek}
        onMove={props.onMatch}
        onLeave={() => {
          props.onSeek("");
          leaveField();
        }}
      />
      <Button
        aria-pressed={isFailuresOnly}
        aria-label="Failures only"
        onClick={() => props.onFailuresOnly(!isFailuresOnly)}
      >
        <TriangleAlert /> <span className="when-wide">Failures only</span>
      </Button>
      <IconButton
        icon={isFolded ? ChevronsUpDown : ChevronsDownUp}
        label={isFolded ? "Expand all" : "Collapse all"}
        onClick={props.onFold}
      />
      <select
        className="button"
        aria-label="Scale of the bars"
        value={props.scale}
        onChange={({ target }) => props.onScale(target.value as Scale)}
      >
        <option value="turn">Each {props.turn}</option>
        <option value="whole">One scale</option>
      </select>
      <IconButton icon={ZoomOut} label="Zoom out" disabled={!isZoomed} onClick={() => onZoom(-1)} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => onZoom(1)} />
      <IconButton icon={Scan} label="Fit" disabled={!isZoomed} onClick={() => onZoom(0)} />
    </div>
  );
}
