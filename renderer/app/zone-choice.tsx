import { memo, type ReactNode } from "react";
import type { SourceId } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";

const OFFSETS = Array.from(
  { length: 27 },
  (_, at) => `${at < 12 ? "-" : "+"}${String(Math.abs(at - 12)).padStart(2, "0")}:00`,
);

/** Shows the zone that is assumed for times that name none, and changes it. */
export const ZoneChoice = memo(function ZoneChoice({ source, zone }: { source: SourceId; zone: string }): ReactNode {
  const zones = new Set(["UTC", "local", zone, ...Intl.supportedValuesOf("timeZone"), ...OFFSETS]);
  return (
    <label title="Some times in this source name no zone">
      Zone assumed:
      <select
        aria-label="Zone assumed"
        value={zone}
        onChange={({ target }) => host.setReading(source, { zone: target.value })}
      >
        {[...zones].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
});
