import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { ConversationRef, SourceStatus } from "../../shared/protocol.ts";
import { useConversation } from "../state/use-conversation.ts";
import { Empty, Loading } from "../ui/empty.tsx";

interface Props {
  source: SourceStatus;
  children(conversation: ConversationRef): ReactNode;
}

/** For the views of one conversation: says why, when there is none to show. */
export function WithConversation({ source, children }: Props): ReactNode {
  const conversation = useConversation(source.id);
  if (conversation) return children(conversation);
  if (conversation === undefined || source.phase === "indexing") return <Loading />;
  const nouns = source.format?.nouns;
  return (
    <Empty icon={MessagesSquare} title={`No ${nouns?.conversation ?? "conversation"}s here`}>
      {nouns || source.events === 0
        ? "None has been recorded so far. One appears here as soon as it starts."
        : `This source is read as ${source.format?.name}, which has no turns or tool calls. Its events are in the Timeline.`}
    </Empty>
  );
}
