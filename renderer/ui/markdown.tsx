import "./markdown.css";
import { lazy, memo, type ReactNode, Suspense } from "react";
import { isTooIntricate } from "./markdown-limits.ts";

// The parser is half of the window's code, and many sessions never need it.
const Rendered = lazy(() => import("./rendered-markdown.tsx"));

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = <p className="as-written">{text}</p>;
  return (
    <div className="markdown">
      {isTooIntricate(text) ? plain : <Suspense fallback={plain}>{<Rendered text={text} />}</Suspense>}
    </div>
  );
});
