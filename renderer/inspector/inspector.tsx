import "./inspector.css";
import { MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import type { SourceId } from "../../shared/protocol.ts";
import { activeSource, tabOf, useApp } from "../state/store.ts";
import { useConversation } from "../state/use-conversation.ts";
import { Empty } from "../ui/empty.tsx";
import { Guard } from "../ui/guard.tsx";
import { EventInspector } from "./event-inspector.tsx";
import { StepInspector } from "./step-inspector.tsx";

const NOTHING = (
  <Empty icon={MousePointerClick} title="Nothing selected">
    Select a row to see its fields and its raw text.
  </Empty>
);

function ConversationInspector({ source }: { source: SourceId }): ReactNode {
  const conversation = useConversation(source);
  return conversation ? <StepInspector step={{ ...conversation, step: 0 }} /> : NOTHING;
}

export function Inspector(): ReactNode {
  const selection = useApp((state) => state.selection);
  const source = useApp((state) => activeSource(state)?.id);
  const tab = useApp((state) => tabOf(state, activeSource(state)));
  // Each view's inspector speaks of what that view shows, where the selection has both halves.
  const wantsStep = tab === "Trace" || (tab !== "Timeline" && selection?.subject === "step");
  let content = tab === "Timeline" || source === undefined ? NOTHING : <ConversationInspector source={source} />;
  if (selection?.step && (wantsStep || !selection.event)) content = <StepInspector step={selection.step} />;
  else if (selection?.event) content = <EventInspector event={selection.event} />;
  return (
    <aside className="inspector" aria-label="Inspector">
      <Guard key={source}>{content}</Guard>
    </aside>
  );
}
