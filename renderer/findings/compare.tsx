import { ArrowLeftRight, GitCompare } from "lucide-react";
import type { ReactNode } from "react";
import type { Comparison, Side } from "../../shared/findings.ts";
import {
  type ComparedRow,
  figureRows,
  findingGroups,
  NO_ORDER,
  promptGroups,
  toolRows,
} from "../../shared/insights/comparison-tables.ts";
import { orderLines } from "../../shared/insights/order-diff.ts";
import { formatCount } from "../../shared/model/units.ts";
import type { SourceStatus } from "../../shared/protocol.ts";
import { useAnswer } from "../engine/use-answer.ts";
import { setComparison } from "../state/actions.ts";
import { useApp } from "../state/store.ts";
import { IconButton } from "../ui/controls.tsx";
import { Empty, Loading } from "../ui/empty.tsx";
import { Failure } from "../ui/guard.tsx";
import { inOrder, LogText } from "../ui/words.tsx";
import { SeverityIcon } from "./marks.tsx";
import { SidePicker } from "./side-picker.tsx";

const MAX_LISTED = 200;

function Table({ name, rows }: { name: string; rows: ComparedRow[] }): ReactNode {
  return (
    <table aria-label={name}>
      <thead>
        <tr>
          <th>{name}</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, MAX_LISTED).map(([label, before, after]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>{before}</td>
            <td>{after}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function List({ heading, items }: { heading: string; items: ReactNode[] }): ReactNode {
  return (
    <section aria-label={heading}>
      <h3 className="heading">
        {heading} · {formatCount(items.length)}
      </h3>
      <ul>{inOrder(items.slice(0, MAX_LISTED))}</ul>
      {items.length > MAX_LISTED && <p className="muted">The command turnscope compare lists them all.</p>}
    </section>
  );
}

function Report({ comparison }: { comparison: Comparison }): ReactNode {
  const { tools, order } = comparison;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus
    <section className="findings-scroller comparison" aria-label="Comparison" tabIndex={0}>
      <Table name="Figures" rows={figureRows(comparison)} />
      {promptGroups(comparison).map(([heading, prompts]) => (
        <List key={heading} heading={heading} items={prompts.map((prompt) => <li key={prompt}>{prompt}</li>)} />
      ))}
      {findingGroups(comparison).map(([heading, changes]) => (
        <List
          key={heading}
          heading={heading}
          items={changes.map(({ severity, message, before, after }) => (
            <li key={message}>
              <SeverityIcon severity={severity} />
              <span className="grow">
                <LogText text={message} />
              </span>
              <span className="mono muted">
                {formatCount(before)} → {formatCount(after)}
              </span>
            </li>
          ))}
        />
      ))}
      {tools.length > 0 && <Table name="Tools" rows={toolRows(comparison)} />}
      <section aria-label="Event order">
        <h3 className="heading">Event order · − only before, + only after</h3>
        {order ? (
          <pre>
            {inOrder(
              orderLines(order).map(({ side, text }) => (
                <div key={text} data-side={side}>
                  {text}
                </div>
              )),
            )}
          </pre>
        ) : (
          <p className="muted">{NO_ORDER}</p>
        )}
      </section>
    </section>
  );
}

export function Compare({ source, children }: { source: SourceStatus; children: ReactNode }): ReactNode {
  const other = useApp(({ sources }) =>
    sources.find(({ id, format }) => id !== source.id && format?.id === source.format?.id),
  );
  const chosen = useApp(({ comparisons, sources }) => {
    const sides = comparisons[source.id]?.sides;
    return sides?.every((side) => sources.some(({ id }) => id === side.source)) ? sides : undefined;
  });
  const [before, after] = chosen ?? [{ source: (other ?? source).id }, { source: source.id }];
  const setSides = (sides: [Side, Side]): void => setComparison(source.id, { isShown: true, sides });
  const isSame = JSON.stringify(before) === JSON.stringify(after);
  const { value, args, error } = useAnswer("compare", isSame ? null : [before, after], [before.source, after.source]);

  function content(): ReactNode {
    if (isSame || value === null) {
      return (
        <Empty icon={GitCompare} title="Choose two sides">
          Open the log from before a fix, or pick a good and a bad conversation.
        </Empty>
      );
    }
    if (error !== null) return <Failure message={error} />;
    const isCurrent = JSON.stringify(args) === JSON.stringify([before, after]);
    return value && isCurrent ? <Report comparison={value} /> : <Loading>Comparing…</Loading>;
  }

  return (
    <>
      <div className="toolbar">{children}</div>
      <div className="toolbar sides">
        <SidePicker label="Before" side={before} onPick={(side) => setSides([side, after])} />
        <IconButton icon={ArrowLeftRight} label="Swap the sides" onClick={() => setSides([after, before])} />
        <SidePicker label="After" side={after} onPick={(side) => setSides([before, side])} />
      </div>
      {content()}
    </>
  );
}
