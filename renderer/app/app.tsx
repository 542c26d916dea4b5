import "./app.css";
import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Inspector } from "../inspector/inspector.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { activeSource, useApp } from "../state/store.ts";
import { Banners, Toast } from "./banners.tsx";
import { DropTarget } from "./drop-target.tsx";
import { SourceView } from "./source-view.tsx";
import { StatusBar } from "./status-bar.tsx";
import { TopBar } from "./top-bar.tsx";
import { Welcome } from "./welcome.tsx";

function Workbench(): ReactNode {
  return (
    <>
      <Group className="panes">
        <Panel defaultSize={248} minSize={180} maxSize={480} groupResizeBehavior="preserve-pixel-size">
          <Sidebar />
        </Panel>
        <Separator className="splitter" aria-label="Sidebar width" />
        <Panel minSize={600}>
          <main className="column">
            <TopBar />
            <Banners />
            <Group className="panes">
              <Panel minSize={360}>
                <SourceView />
              </Panel>
              <Separator className="splitter" aria-label="Inspector width" />
              <Panel defaultSize="31%" minSize={240} maxSize="65%">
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
      <Toast />
    </DropTarget>
  );
}
