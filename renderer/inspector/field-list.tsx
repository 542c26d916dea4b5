import { Columns3 } from "lucide-react";
import type { ReactNode } from "react";
import { asFields, asText, type Fields, isFields, omit } from "../../shared/model/json.ts";
import type { FormatInfo } from "../../shared/protocol.ts";
import { queryPath } from "../../shared/query/edit.ts";
import { toggleColumn, useColumns } from "../state/preferences.ts";
import { IconButton } from "../ui/controls.tsx";
import { FilterButtons } from "../ui/filter-buttons.tsx";
import { JsonTree, type LeafActions } from "./json-tree.tsx";

/** A record's fields. Those inside its payload stand beside the others, as they do in a query. */
export function FieldList({ fields, format: { id, payloadKey } }: { fields: Fields; format: FormatInfo }): ReactNode {
  const columns = useColumns(id);
  const payload = payloadKey !== null && isFields(fields[payloadKey]) ? asFields(fields[payloadKey]) : undefined;
  const isUnwrapped = payload && Object.keys(payload).every((key) => !(key in fields));
  const actions: LeafActions = (keys, value) => {
    const path = queryPath(keys, undefined);
    return (
      (typeof value !== "object" || value === null) && (
        <FilterButtons path={path} value={value === null ? "null" : asText(value)}>
          <IconButton
            icon={Columns3}
            label={`Column for ${path}`}
            aria-pressed={columns.includes(path)}
            onClick={() => toggleColumn(id, path)}
          />
        </FilterButtons>
      )
    );
  };
  return (
    <JsonTree value={isUnwrapped ? { ...payload, ...omit(fields, [payloadKey ?? ""]) } : fields} actions={actions} />
  );
}
