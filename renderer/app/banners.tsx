import { Info, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { engine } from "../engine/connection.ts";
import { host } from "../engine/host.ts";
import { useExporting } from "../exports/exporting.ts";
import { activeSource, useApp } from "../state/store.ts";
import { IconButton } from "../ui/controls.tsx";
import { clock } from "../ui/time.ts";

interface BannerProps {
  isAlert?: boolean;
  isDismissible?: boolean;
  action?: [label: string, run: () => unknown];
  children: ReactNode;
}

function Banner({ isAlert, isDismissible, action, children }: BannerProps): ReactNode {
  const [isDismissed, setIsDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <div className={isAlert ? "banner alert" : "banner"} role={isAlert ? "alert" : "status"}>
      {isAlert ? <TriangleAlert /> : <Info />}
      <span className="grow">{children}</span>
      {action && (
        <button type="button" className="button" onClick={action[1]}>
          {action[0]}
        </button>
      )}
      {isDismissible && <IconButton icon={X} label="Dismiss" onClick={() => setIsDismissed(true)} />}
    </div>
  );
}

function SourceBanners({ source: { id, notice, phase, events, error, trouble } }: { source: SourceStatus }): ReactNode {
  return (
    <>
      {notice && (
        <Banner key={notice.at} isDismissible>
          {notice.text} <span className="muted">{clock(notice.at, "local").slice(0, 8)}</span>
        </Banner>
      )}
      {trouble !== null && phase !== "waiting" && <Banner isAlert>{trouble}</Banner>}
      {phase === "stopped" && (
        <Banner action={["Resume", () => engine().resumeIndexing(id)]}>
          Indexing was cancelled after {formatCount(events)} events. The rest is not shown.
        </Banner>
      )}
      {phase === "failed" && events > 0 && <Banner isAlert>Reading stopped: {error}.</Banner>}
    </>
  );
}

export function Banners(): ReactNode {
  const source = useApp(activeSource);
  const health = useApp((state) => state.host?.engine);
  const warning = useApp((state) => state.host?.warning);
  const hasRestarted = useApp((state) => state.hasEngineRestarted);
  const isConnected = useApp((state) => state.isConnected);
  const exportError = useExporting((state) => state.error);
  return (
    <>
      {health === "failed" && (
        <Banner isAlert action={["Restart", host.restartEngine]}>
          The engine keeps stopping. One of the open sources may be the cause.
        </Banner>
      )}
      {health === "unreachable" && (
        <Banner isAlert action={["Reconnect", host.restartEngine]}>
          The connection to Turnscope is lost. If its command has ended, run it again and open the new address.
        </Banner>
      )}
      {(health === "running" || health === "restarting") && hasRestarted && (
        <Banner key={`${isConnected}`} isAlert={!isConnected} isDismissible={isConnected}>
          The engine stopped unexpectedly.{" "}
          {isConnected ? "It was restarted, and your sources were reopened." : "Restarting…"}
        </Banner>
      )}
      {warning && (
        <Banner key={warning} isAlert isDismissible>
          {warning}
        </Banner>
      )}
      {exportError && (
        <Banner isAlert isDismissible>
          The export failed: {exportError}.
        </Banner>
      )}
      {source && <SourceBanners key={source.id} source={source} />}
    </>
  );
}

const TOAST_MS = 2500;

export function Toast(): ReactNode {
  const toast = useApp((state) => state.toast);
  useEffect(() => {
    const timer = toast ? setTimeout(() => useApp.setState({ toast: null }), TOAST_MS) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);
  return <div role="status">{toast && <div className="toast">{toast.text}</div>}</div>;
}
