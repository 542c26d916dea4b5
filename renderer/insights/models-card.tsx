import type { ReactNode } from "react";
import type { ModelsPage } from "../../shared/insights/page.ts";
import { formatCount } from "../../shared/model/units.ts";
import { Card, LeftOut, Remark, SightingLink } from "./parts.tsx";

function Changes({ models: { names, changes, limitedTo } }: { models: ModelsPage }): ReactNode {
  return (
    <>
      <p className="actions">
        {names.map((name) => (
          <span key={name} className="badge muted">
            {name}
          </span>
        ))}
      </p>
      {changes.total === 0 && <Remark>No change within a conversation was recorded.</Remark>}
      <ul className="sightings long">
        {[...changes.items.entries()].map(([age, change]) => (
          <li key={age}>
            <SightingLink sighting={change} /> {change.from} → {change.to}
          </li>
        ))}
      </ul>
      <LeftOut list={changes} />
      {limitedTo !== null && <Remark>From the newest {formatCount(limitedTo)} records that name a model.</Remark>}
    </>
  );
}

export function ModelsCard({ models }: { models: ModelsPage | null }): ReactNode {
  return (
    <Card title="Model changes">
      {models && models.names.length > 0 ? (
        <Changes models={models} />
      ) : (
        <Remark>Unknown: these events name no model.</Remark>
      )}
    </Card>
  );
}
