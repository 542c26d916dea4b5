import "./app.css";
import { type ReactNode, useRef, useState } from "react";
import { Group, type GroupProps, Panel, Separator } from "react-resizable-panels";
import { DEFAULT_PREFERENCES } from "../../shared/settings.ts";
import { host } from "../engine/host.ts";
import { Inspector } from "../inspector/inspector.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { activeSource, useApp } from "../state/store.ts";
import { Banners, Toast } from "./banners.tsx";
import { Dialogs } from "./dialogs.tsx";
import { DropTarget } from "./drop-target.tsx";
import { SourceView } from "./source-view.tsx";
import { StatusBar } from "./status-bar.tsx";
import { TopBar } from "./top-bar.tsx";
import { Welcome } from "./welcome.tsx";

function Workbench(): ReactNode {
  const [{ sidebarWidth, inspectorShare }] = useState(() => useApp.getState().host?.preferences ?? DEFAULT_PREFERENCES);
  const sizes = useRef({ sidebarWidth, inspectorShare });
  const keepSizes: GroupProps["onLayoutChanged"] = (_layout, { isUserInteraction }) => {
    // The panels report their sizes just after the group does.
    if (isUserInteraction) setTimeout(() => host.setPreferences(sizes.current), 100);
  };
  return (
    <>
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
          <main className="column">
            <TopBar />
            <Banners />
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
          </main>
        </Panel>
      </Group>
      <StatusBar />
    </>
  );
}

export function App(): ReactNode {
  const hasSource = useApp((state) => activeSource(state) !== undefined);
  const isStarting = useApp(
    ({ isConnected, host }) => !isConnected && host?.front !== null && host?.engine !== "failed",
  );
  return (
    <DropTarget>
      {hasSource ? <Workbench /> : !isStarting && <Welcome />}
      <Dialogs />
      <Toast />
    </DropTarget>
  );
}
