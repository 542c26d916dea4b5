import type { ReactNode } from "react";
import type { Link, Sighting, Top } from "../../shared/insights/page.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCount } from "../../shared/model/units.ts";
import { usePreference } from "../state/store.ts";
import { fullTime } from "../ui/time.ts";
import { openLink } from "./open-link.ts";

export function formatted(value: number | null, format: (amount: number) => string): string | null {
  return value === null ? null : format(value);
}

export function Unknown(): ReactNode {
  return (
    <span className="muted" title="Not recorded">
      –
    </span>
  );
}

export function Card({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="insight" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="remark muted">{children}</p>;
}

export function LeftOut({ list: { total, items } }: { list: Top<unknown> }): ReactNode {
  return (
    total > items.length && (
      <Remark>{formatCount(total - items.length)} more are left out. Narrow the query to see them.</Remark>
    )
  );
}

interface LinkProps {
  link: Link | null;
  label?: string;
  className?: string;
  children: ReactNode;
}

export function LinkTo({ link, label, className = "", children }: LinkProps): ReactNode {
  if (!link) return <span className="muted">{children}</span>;
  return (
    <button
      type="button"
      className={`link ${className}`}
      aria-label={label}
      title={label}
      onClick={() => openLink(link)}
    >
      {children}
    </button>
  );
}

export function SightingLink({ sighting: { line, time, link } }: { sighting: Sighting }): ReactNode {
  const zone = usePreference("times");
  return (
    <LinkTo link={link}>
      {dotted(line !== null && `Line ${formatCount(line)}`, time !== null && fullTime(time, zone)) ||
        "Show in the trace"}
    </LinkTo>
  );
}

/** A bar in a row of a list. `share` is from 0 to 1. */
export function Meter({ share, series }: { share: number; series: string }): ReactNode {
  return (
    <svg className="meter" aria-hidden>
      <rect className="meter-track" width="100%" height="100%" rx={2} />
      {share > 0 && <rect data-series={series} width={`${Math.max(1, share * 100)}%`} height="100%" rx={2} />}
    </svg>
  );
}
