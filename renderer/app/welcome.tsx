import { FileText, FolderOpen, Plug, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { host } from "../engine/host.ts";
import { useApp } from "../state/store.ts";
import { Banners } from "./banners.tsx";
import { runCommand } from "./commands.ts";

const NO_FILES: string[] = [];

export function Welcome(): ReactNode {
  const recentFiles = useApp((state) => state.host?.recentFiles ?? NO_FILES);
  return (
    <main className="column">
      <Banners />
      <div className="welcome">
        <h1>Turnscope</h1>
        <p>
          Open the log or the database of an AI chat or agent app, follow it live, and see each conversation as a tree.
        </p>
        <div className="actions">
          <button type="button" className="button primary" onClick={() => runCommand("open")}>
            <FolderOpen /> Open…
          </button>
          <button type="button" className="button" onClick={() => runCommand("connect")}>
            <Plug /> Connect to a server…
          </button>
          <button type="button" className="button" onClick={() => runCommand("openDemo")}>
            <Sparkles /> Try the demo data
          </button>
        </div>
        <p className="drop-zone">
          Or drop files here, or pipe a log in: <code>app 2&gt;&amp;1 | turnscope -</code>
        </p>
        {recentFiles.length > 0 && <h2 className="heading">Recent</h2>}
        {recentFiles.map((path) => (
          <button type="button" key={path} className="recent" onClick={() => host.openRecent(path)}>
            <FileText />
            <span>{path.split(/[\\/]/).at(-1)}</span>
            <span className="muted clipped">{path}</span>
          </button>
        ))}
      </div>
    </main>
  );
}
