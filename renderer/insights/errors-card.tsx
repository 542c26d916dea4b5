import type { ReactNode } from "react";
import type { ErrorRow, Top } from "../../shared/insights/page.ts";
import { formatCount } from "../../shared/model/units.ts";
import { usePreference } from "../state/store.ts";
import { fullTime } from "../ui/time.ts";
import { Card, formatted, LeftOut, Meter, Remark, SightingLink } from "./parts.tsx";

function Cluster({ error, most }: { error: ErrorRow; most: number }): ReactNode {
  const zone = usePreference("times");
  const when = (time: number | null): string => formatted(time, (at) => fullTime(at, zone)) ?? "at an unknown time";
  return (
    <details>
      <summary className="ranked">
        <span className="clipped">{error.message}</span>
        <Meter share={error.count / most} series="failed" />
        <span className="figure">{formatCount(error.count)}</span>
      </summary>
      {error.count > 1 && (
        <Remark>
          First seen {when(error.firstSeen)}, last {when(error.lastSeen)}.
          {error.count > error.latest.length && ` These are the latest ${error.latest.length}.`}
        </Remark>
      )}
      <ul className="sightings">
        {[...error.latest.entries()].map(([age, sighting]) => (
          <li key={age}>
            <SightingLink sighting={sighting} /> {sighting.message} <span className="muted">{sighting.about}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function ErrorsCard({ errors }: { errors: Top<ErrorRow> }): ReactNode {
  return (
    <Card title="Errors">
      {errors.total === 0 && <Remark>No errors or failed calls.</Remark>}
      <div className="long">
        {[...errors.items.entries()].map(([rank, error]) => (
          <Cluster key={rank} error={error} most={errors.items[0].count} />
        ))}
      </div>
      <LeftOut list={errors} />
    </Card>
  );
}
