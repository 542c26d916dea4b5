import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  isError?: boolean;
  action?: ReactNode;
  children?: ReactNode;
}

/** Says why there is nothing to show. */
export function Empty({ icon: Icon, title, isError, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty" role={isError ? "alert" : undefined}>
      <Icon className={isError ? "bad" : undefined} />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading({ children = "Loading…" }: { children?: ReactNode }): ReactNode {
  return <div className="empty loading">{children}</div>;
}
