import { CircleAlert, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { sentence } from "../../shared/model/phrase.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { host } from "../engine/host.ts";
import { Findings } from "../findings/findings.tsx";
import { Insights } from "../insights/insights.tsx";
import { Messages } from "../messages/messages.tsx";
import { activeSource, type Tab, tabOf, useApp } from "../state/store.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { TraceView } from "../trace/trace-view.tsx";
import { Empty } from "../ui/empty.tsx";
import { Guard } from "../ui/guard.tsx";
import { WithConversation } from "./with-conversation.tsx";

function contentOf(source: SourceStatus, tab: Tab): ReactNode {
  if (source.phase === "waiting") {
    return (
      <Empty icon={Hourglass} title={`Waiting for ${source.name}`}>
        {source.trouble ?? (
          <>
            <code>{source.path}</code> does not exist yet. It opens as soon as something writes to it.
          </>
        )}
      </Empty>
    );
  }
  if (source.phase === "failed" && source.events === 0) {
    const detect = (
      <button type="button" className="button" onClick={() => host.setReading(source.id, { format: undefined })}>
        Detect the format
      </button>
    );
    return (
      <Empty
        icon={CircleAlert}
        title={`${source.name} cannot be opened`}
        isError
        action={source.isFormatChosen && detect}
      >
        {sentence(source.error ?? "")}.
      </Empty>
    );
  }
  if (tab === "Timeline") return <Timeline source={source} />;
  if (tab === "Findings") return <Findings source={source} />;
  if (tab === "Insights") return <Insights source={source} />;
  const View = tab === "Trace" ? TraceView : Messages;
  return (
    <WithConversation source={source}>
      {(conversation) => <View key={conversation.conversation} source={source} conversation={conversation} />}
    </WithConversation>
  );
}

export function SourceView(): ReactNode {
  const source = useApp(activeSource);
  const tab = useApp((state) => tabOf(state, source));
  return (
    <div id="view" role="tabpanel" aria-labelledby={`tab-${tab}`} className="column">
      {source && <Guard key={`${source.id} ${tab}`}>{contentOf(source, tab)}</Guard>}
    </div>
  );
}
