import type { HTMLAttributes, ReactNode } from "react";
import type { ListedSource } from "../../shared/discovery.ts";
import { formatBytes } from "../../shared/model/units.ts";
import { usePreference } from "../state/store.ts";
import { age, fullTime } from "../ui/time.ts";
import type { Highlight } from "../ui/words.tsx";
import { LogText } from "../ui/words.tsx";

export function SourceHead(): ReactNode {
  return (
    <div className="list-head start-columns" aria-hidden>
      <span>App</span>
      <span>Source</span>
      <span />
      <span className="right">Written</span>
      <span className="right">Size</span>
    </div>
  );
}

interface Props extends HTMLAttributes<HTMLDivElement> {
  source: ListedSource;
  /** The folder that is listed, which paths need not repeat. */
  within: string | null;
  highlight: Highlight | undefined;
}

export function SourceRow({ source, within, highlight, ...rest }: Props): ReactNode {
  const { path, name, app, title, project, modifiedAt, bytes, isLive } = source;
  const zone = usePreference("times");
  const where = within === null ? path : path.slice(within.length).replace(/^[\\/]/, "");
  return (
    <div role="option" className="list-row start-columns" title={path} {...rest}>
      <span className="clipped start-app">
        <LogText text={app} highlight={highlight} />
      </span>
      <span className="start-name">
        <span className="clipped">
          <LogText text={title ?? name} highlight={highlight} />
        </span>
        {(project ?? where) !== (title ?? name) && (
          <small className="clipped muted">
            <LogText text={project ?? where} highlight={highlight} />
          </small>
        )}
      </span>
      <span className="live good">
        {isLive && (
          <>
            <span className="dot" /> live
          </>
        )}
      </span>
      <span className="right muted" title={fullTime(Math.floor(modifiedAt), zone)}>
        {age(modifiedAt, Date.now())}
      </span>
      <span className="right muted">{formatBytes(bytes)}</span>
    </div>
  );
}
