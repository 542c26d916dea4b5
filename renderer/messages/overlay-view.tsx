import { MonitorOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Overlay } from "../../shared/model/overlay.ts";
import type { ConversationRef } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { copy } from "../state/actions.ts";
import { isPaused, useApp } from "../state/store.ts";
import { Button, type Stat, Stats } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { GrowthChart } from "./growth-chart.tsx";
import { OverlayTable } from "./overlay-table.tsx";
import { Player } from "./player.tsx";
import { SegmentsPicture } from "./segments-picture.tsx";

function statsOf(overlay: Overlay, before: Overlay | null): Stat[] {
  const yesOrNo = (value: boolean | null): string | null => (value === null ? null : value ? "yes" : "no");
  const read = ({ visible, total, filtered, awaiting, skeleton }: Overlay): Record<string, string | null> => ({
    "visible / total": total === null ? null : `${visible} / ${total}`,
    filtered: filtered === null ? null : `${filtered}`,
    awaiting: yesOrNo(awaiting),
    skeleton: yesOrNo(skeleton),
  });
  const earlier = before && read(before);
  return Object.entries(read(overlay)).map(([label, value]) => ({
    label,
    value,
    isChanged: earlier !== null && earlier[label] !== value,
  }));
}

export function OverlayView({ conversation }: { conversation: ConversationRef }): ReactNode {
  const { source } = conversation;
  const [focus, setFocus] = useState<number | null>(null);
  const at = useApp((state) =>
    isPaused(state, source) && state.selection?.event?.source === source ? state.selection.event : null,
  );
  const { value: page, error } = useAnswer("overlay", [conversation, at, focus], [source]);
  if (error !== null) return <Failure message={error} />;
  if (!page) return <Loading />;
  if (page.type === "missing") {
    return (
      <Empty
        icon={MonitorOff}
        title="No render events here"
        action={<Button onClick={() => copy(page.advice.command)}>Copy the setting</Button>}
      >
        {page.advice.text}
        <br />
        <code>{page.advice.command}</code>
      </Empty>
    );
  }
  const moment = page.type === "moment" ? page : undefined;
  const drawing = moment?.drawing;
  return (
    <div className="overlay">
      {moment && (
        <Player conversation={conversation} position={moment.position} count={moment.count} event={moment.event} />
      )}
      {moment && <GrowthChart drawing={drawing ?? null} now={moment.event.time} />}
      <div className="overlay-stats">
        <Stats stats={statsOf(page.overlay, moment?.before ?? null)} />
        <Button onClick={() => copy(page.text.join("\n"))}>Copy as the app prints it</Button>
      </div>
      <OverlayTable
        rows={page.overlay.rows}
        before={moment?.before?.rows}
        drawn={drawing?.index}
        onChoose={moment && ((index) => setFocus(index === focus ? null : index))}
      />
      {moment && <SegmentsPicture drawing={drawing ?? null} />}
    </div>
  );
}
