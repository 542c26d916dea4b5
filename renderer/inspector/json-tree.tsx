import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Json } from "../../shared/model/json.ts";
import { plural } from "../../shared/model/units.ts";
import { LogText } from "../ui/words.tsx";

/** Larger objects, lists and texts, and all deep ones, start folded. */
const MAX_OPEN_SIZE = 12;
const MAX_OPEN_LENGTH = 200;
const MAX_OPEN_DEPTH = 3;

export type LeafActions = (path: string[], value: Json) => ReactNode;

interface NodeProps {
  name: string;
  value: Json | undefined;
  /** The keys that lead here. Positions in lists are left out, as a query leaves them out. */
  path: string[];
  depth: number;
  actions: LeafActions | undefined;
}

function JsonNode({ name, value, path, depth, actions }: NodeProps): ReactNode {
  const size = typeof value === "object" && value !== null ? Object.keys(value).length : 0;
  const [isOpen, setIsOpen] = useState(
    typeof value === "string"
      ? value.length <= MAX_OPEN_LENGTH
      : size <= MAX_OPEN_SIZE && (size === 0 || depth < MAX_OPEN_DEPTH),
  );
  if (value === undefined) return null;
  if (size === 0) {
    const text =
      typeof value === "object" && value !== null
        ? Array.isArray(value)
          ? "[]"
          : "{}"
        : value === ""
          ? '""'
          : String(value);
    return (
      <div className="json-leaf filterable">
        <span className="json-key">{name}</span>
        <span className={`json-value ${value === null ? "muted" : typeof value} ${isOpen ? "" : "folded"}`}>
          <LogText text={text} />
        </span>
        {actions?.(path, value)}
        {!isOpen && (
          <button type="button" className="link" onClick={() => setIsOpen(true)}>
            Show all {plural(text.length, "character")}
          </button>
        )}
      </div>
    );
  }
  return (
    <div>
      <button type="button" className="json-branch" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <span className="json-key">{name}</span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        {!isOpen && plural(size, Array.isArray(value) ? "item" : "field")}
      </button>
      {isOpen && (
        <div className="json-children">
          <JsonTree value={value} path={path} depth={depth + 1} actions={actions} />
        </div>
      )}
    </div>
  );
}

export function JsonTree({ value, path = [], depth = 0, actions }: { value: Json } & Partial<NodeProps>): ReactNode {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0)
    return <span className="mono muted">{typeof value === "object" ? "empty" : String(value)}</span>;
  return entries.map(([name, item]) => (
    <JsonNode
      key={name}
      name={name}
      value={item}
      path={Array.isArray(value) ? path : [...path, name]}
      depth={depth}
      actions={actions}
    />
  ));
}
