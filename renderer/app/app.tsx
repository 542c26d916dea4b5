import "./app.css";
import { type ReactNode, useRef, useState } from "react";
import { Group, type GroupProps, Panel, Separator } from "react-resizable-panels";
import { DEFAULT_PREFERENCES } from "../../shared/settings.ts";
import { host } from "../engine/host.ts";
import { Inspector } from "../inspector/inspector.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { Start } from "../start/start.tsx";
import { activeSource, useApp } from "../state/store.ts";
import { Banners, Toast } from "./banners.tsx";
import { Dialogs } from "./dialogs.tsx";
import { DropTarget } from "./drop-target.tsx";
import { SourceView } from "./source-view.tsx";
import { StatusBar } from "./status-bar.tsx";
import { TopBar } from "./top-bar.tsx";

function Workbench(): ReactNode {
  const [{ sidebarWidth, inspectorShare }] = useState(() => useApp.getState().host?.preferences ?? DEFAULT_PREFERENCES);
  const hasSource = useApp((state) => activeSource(state) !== undefined);
  const folder = useApp(({ listing }) => listing?.folder ?? null);
  const sizes = useRef({ sidebarWidth, inspectorShare });
  const keepSizes: GroupProps["onLayoutChanged"] = (_layout, { isUserInteraction }) => {
    // The panels report their sizes just after the group does.
    if (isUserInteraction) setTimeout(() => host.setPreferences(sizes.current), 100);
  };
  return (
    <>
      <main className="column grow">
        <Group className="panes" onLayoutChanged={keepSizes}>
          <Panel
            defaultSize={sidebarWidth}
            onResize={({ inPixels }) => Object.assign(sizes.current, { sidebarWidth: Math.round(inPixels) })}
            minSize={180}
            maxSize={480}
            groupResizeBehavior="preserve-pixel-size"
          >
            <Sidebar />
          </Panel>
          <Separator className="splitter" aria-label="Sidebar width" />
          <Panel minSize={600}>
            <div className="column">
              {hasSource && <TopBar />}
              <Banners />
              {hasSource ? (
                <Group className="panes" onLayoutChanged={keepSizes}>
                  <Panel minSize={360}>
                    <SourceView />
                  </Panel>
                  <Separator className="splitter" aria-label="Inspector width" />
                  <Panel
                    defaultSize={`${inspectorShare}%`}
                    onResize={({ asPercentage }) => Object.assign(sizes.current, { inspectorShare: asPercentage })}
                    minSize={240}
                    maxSize="65%"
                  >
                    <Inspector />
                  </Panel>
                </Group>
              ) : (
                <Start key={folder} folder={folder} />
              )}
            </div>
          </Panel>
        </Group>
      </main>
      {hasSource && <StatusBar />}
    </>
  );
}

export function App(): ReactNode {
  const isStarting = useApp(
    ({ isConnected, sources, host }) =>
      !isConnected && sources.length === 0 && host?.front !== null && host?.engine !== "failed",
  );
  return (
    <DropTarget>
      {!isStarting && <Workbench />}
      <Dialogs />
      <Toast />
    </DropTarget>
  );
}
