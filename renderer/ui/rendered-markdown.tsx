import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Nothing in a log may load or lead anywhere, so links and images are shown as what they say. HTML stays text. */
const COMPONENTS: Components = {
  a: ({ children, href }) => (
    <span className="inert-link" title={href}>
      {children}
    </span>
  ),
  img: ({ alt, src }) => <span className="muted">{`[image: ${alt || src}]`}</span>,
};
const PLUGINS = [remarkGfm];

export default function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}
