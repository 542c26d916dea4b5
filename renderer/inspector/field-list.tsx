import type { ReactNode } from "react";
import { asFields, type Fields, isFields, omit } from "../../shared/model/json.ts";
import { JsonTree } from "./json-tree.tsx";

/** A record's fields. Those inside its payload stand beside the others, as they do in a query. */
export function FieldList({ fields, payloadKey }: { fields: Fields; payloadKey: string | null }): ReactNode {
  const isWrapped =
    payloadKey !== null &&
    isFields(fields[payloadKey]) &&
    Object.keys(asFields(fields[payloadKey])).every((key) => !(key in fields));
  return <JsonTree value={isWrapped ? { ...asFields(fields[payloadKey]), ...omit(fields, [payloadKey]) } : fields} />;
}
