import "./findings.css";
import type { ReactNode } from "react";
import type { SourceStatus } from "../../shared/protocol.ts";
import { setComparison } from "../state/actions.ts";
import { useApp } from "../state/store.ts";
import { Button } from "../ui/controls.tsx";
import { Compare } from "./compare.tsx";
import { FindingList } from "./finding-list.tsx";

export function Findings({ source }: { source: SourceStatus }): ReactNode {
  const isComparing = useApp(({ comparisons }) => comparisons[source.id]?.isShown === true);
  const setIsComparing = (isShown: boolean): void => setComparison(source.id, { isShown });
  const View = isComparing ? Compare : FindingList;
  return (
    <div className="column findings">
      <View source={source}>
        <Button aria-pressed={!isComparing} onClick={() => setIsComparing(false)}>
          This source
        </Button>
        <Button aria-pressed={isComparing} onClick={() => setIsComparing(true)}>
          Compare
        </Button>
      </View>
    </div>
  );
}
