import "./markdown.css";
import { lazy, memo, type ReactNode, Suspense } from "react";

// The parser is half of the window's code, and many sessions never need it.
const Rendered = lazy(() => import("./rendered-markdown.tsx"));

/** Deep nesting makes the parser crawl, and no real message has it. */
const PATHOLOGICAL = /(?:[>*_[`-] ?){60}/;

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = <p className="as-written">{text}</p>;
  return (
    <div className="markdown">
      {PATHOLOGICAL.test(text.replace(/^[|: -]+$/gm, "")) ? (
        plain
      ) : (
        <Suspense fallback={plain}>{<Rendered text={text} />}</Suspense>
      )}
    </div>
  );
});
