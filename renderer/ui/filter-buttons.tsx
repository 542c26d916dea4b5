import { CircleMinus, CirclePlus } from "lucide-react";
import type { ReactNode } from "react";
import { HIDDEN } from "../../shared/secrets/mask.ts";
import { filterBy } from "../state/timeline.ts";
import { IconButton } from "./controls.tsx";

const MAX_FILTERED_LENGTH = 1000;

interface Props {
  path: string;
  value: string;
  /** Within a list that has the focus itself, they are for the pointer only. */
  isPointerOnly?: boolean;
  children?: ReactNode;
}

/** They show when the pointer or the focus is within the nearest `.filterable`. */
export function FilterButtons({ path, value, isPointerOnly, children }: Props): ReactNode {
  const button = (isExcluded: boolean): ReactNode => (
    <IconButton
      icon={isExcluded ? CircleMinus : CirclePlus}
      label={`${isExcluded ? "Exclude" : "Filter by"} ${path} ${value.slice(0, 40)}`}
      tabIndex={isPointerOnly ? -1 : undefined}
      onClick={(event) => {
        event.stopPropagation();
        filterBy(path, value, isExcluded);
      }}
    />
  );
  // A query matches the original text, which a masked or clipped value is not.
  const isFilterable = !value.includes(HIDDEN) && value.length <= MAX_FILTERED_LENGTH;
  return (
    <span className="filter-buttons" aria-hidden={isPointerOnly}>
      {isFilterable && button(false)}
      {isFilterable && button(true)}
      {children}
    </span>
  );
}
