import { Folder, History, type LucideIcon, Monitor, X } from "lucide-react";
import type { ButtonHTMLAttributes, ReactNode } from "react";
import { lastPartOf, shortNameOf } from "../../shared/model/address.ts";
import { runCommand } from "../app/commands.ts";
import { host } from "../engine/host.ts";
import { showListing } from "../state/actions.ts";
import { activeSource, useApp } from "../state/store.ts";
import { IconButton } from "../ui/controls.tsx";

const NONE: string[] = [];

function Item({ icon: Icon, children, ...rest }: ButtonHTMLAttributes<HTMLElement> & { icon: LucideIcon }): ReactNode {
  return (
    <button type="button" className="side-item brief" {...rest}>
      <Icon />
      <span className="clipped">{children}</span>
    </button>
  );
}

/** The lists of sources to choose from. */
export function Places(): ReactNode {
  const folders = useApp((state) => state.host?.folders ?? NONE);
  const shown = useApp((state) => (activeSource(state) ? undefined : (state.listing?.folder ?? null)));
  return (
    <ul className="sources" aria-label="Places">
      <li className="source">
        <Item icon={Monitor} aria-current={shown === null} onClick={() => runCommand("showStart")}>
          On this machine
        </Item>
      </li>
      {folders.map((folder) => (
        <li key={folder} className="source">
          <Item icon={Folder} title={folder} aria-current={shown === folder} onClick={() => showListing(folder)}>
            {lastPartOf(folder)}
          </Item>
          <IconButton
            icon={X}
            label={`Close the folder ${lastPartOf(folder)}`}
            onClick={() => host.closeFolder(folder)}
          />
        </li>
      ))}
    </ul>
  );
}

export function Recent(): ReactNode {
  const recentFiles = useApp((state) => state.host?.recentFiles ?? NONE);
  if (recentFiles.length === 0) return null;
  return (
    <>
      <h2 className="heading">Recent</h2>
      <ul className="sources recent" aria-label="Recent">
        {recentFiles.map((path) => (
          <li key={path} className="source">
            <Item icon={History} title={path} onClick={() => host.openRecent(path)}>
              {shortNameOf(path, recentFiles)}
            </Item>
          </li>
        ))}
      </ul>
    </>
  );
}
