import { Code, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Section } from "../../shared/model/detail.ts";
import { printJson } from "../../shared/model/json.ts";
import { copy } from "../state/actions.ts";
import { IconButton } from "../ui/controls.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { inOrder, LogText } from "../ui/words.tsx";
import { Diff } from "./diff.tsx";
import { JsonTree } from "./json-tree.tsx";
import { TerminalText } from "./terminal-text.tsx";

interface PanelProps {
  title: string;
  aside?: ReactNode;
  /** What copying gives: the whole of it, however much is shown. */
  text(): Promise<string>;
  children: ReactNode;
}

export function Panel({ title, aside, text, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title}>
      <header>
        <h3 className="heading grow clipped">{title}</h3>
        {aside}
        <IconButton icon={Copy} label={`Copy ${title}`} onClick={async () => copy(await text())} />
      </header>
      {children}
    </section>
  );
}

function exactText(section: Section): string {
  switch (section.type) {
    case "json":
      return printJson(section.value, 2);
    case "diff":
      return `--- before\n${section.before}\n+++ after\n${section.after}`;
    case "facts":
      return section.facts.map(([label, value]) => `${label}: ${value}`).join("\n");
    default:
      return section.text;
  }
}

/** Undefined where the exact text is the best way to show it. */
function formatted(section: Section): ReactNode {
  if (section.type === "json") return <JsonTree value={section.value} />;
  if (section.type === "diff") return <Diff before={section.before} after={section.after} />;
  if (section.type !== "text") return undefined;
  if (section.style === "markdown") return <Markdown text={section.text} />;
  if (section.style === "terminal" && section.text.includes("\x1b")) return <TerminalText text={section.text} />;
  return undefined;
}

function SectionView({ section, whole }: { section: Section; whole(): Promise<Section> }): ReactNode {
  const [isExact, setIsExact] = useState(false);
  if (section.type === "note") {
    return (
      <div className={`note ${section.tone}`}>
        <h3>{section.title}</h3>
        {inOrder(
          section.text.split("\n").map((paragraph) => (
            <p key={paragraph}>
              <LogText text={paragraph} />
            </p>
          )),
        )}
      </div>
    );
  }
  const pretty = formatted(section);
  const toggle = pretty !== undefined && (
    <IconButton
      icon={Code}
      label={`Exact text of ${section.title}`}
      aria-pressed={isExact}
      onClick={() => setIsExact(!isExact)}
    />
  );
  let body: ReactNode = <div className="box">{pretty}</div>;
  if (section.type === "facts") {
    body = (
      <dl className="facts">
        {inOrder(section.facts.map(([label, value]) => <Fact key={label} label={label} value={value} />))}
      </dl>
    );
  } else if (isExact || pretty === undefined) {
    const text = exactText(section).replaceAll("\x1b", "\\e");
    body = (
      <pre className={section.type === "text" && section.style === "plain" ? "box prose" : "box"}>
        {isExact ? text : <LogText text={text} />}
      </pre>
    );
  }
  return (
    <Panel
      title={section.title}
      aside={
        <>
          {section.remark}
          {toggle}
        </>
      }
      text={async () => exactText(await whole())}
    >
      {body}
    </Panel>
  );
}

function Fact({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <LogText text={value} />
      </dd>
    </div>
  );
}

export function Sections({ sections, whole }: { sections: Section[]; whole(): Promise<Section[]> }): ReactNode {
  // A clipped list of sections ends in a text that says so.
  const shown = sections.filter((section) => typeof section === "object");
  return inOrder(
    shown.map((section, at) => (
      <SectionView key={section.title} section={section} whole={async () => (await whole())[at] ?? section} />
    )),
  );
}
