import type { LucideIcon } from "lucide-react";
import type { ButtonHTMLAttributes, ReactNode } from "react";

interface IconButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

export function Button(props: ButtonHTMLAttributes<HTMLButtonElement>): ReactNode {
  return <button type="button" className="button" {...props} />;
}

export interface Stat {
  label: string;
  /** Null is shown as unknown. */
  value: string | null;
  isChanged?: boolean;
}

export function Stats({ stats }: { stats: Stat[] }): ReactNode {
  return (
    <dl className="stats">
      {stats.map(({ label, value, isChanged }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <span
              className={value === null ? "muted" : isChanged ? "changed" : undefined}
              title={value === null ? "Not recorded" : undefined}
            >
              {value ?? "–"}
            </span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
