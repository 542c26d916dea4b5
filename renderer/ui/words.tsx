import { Fragment, type ReactNode } from "react";
import type { Phrase, Words } from "../../shared/model/phrase.ts";
import { rangesOf } from "../../shared/model/text.ts";
import { HIDDEN } from "../../shared/secrets/mask.ts";

/** Positions serve as keys: these lists are never reordered. */
export function inOrder(nodes: ReactNode[]): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: see above
  return nodes.map((node, at) => <Fragment key={at}>{node}</Fragment>);
}

const HIDDEN_BADGE = (
  <span className="badge muted" title="A secret. Reveal it from the status bar.">
    hidden
  </span>
);

/** The parts of a text to set off, in order. */
export type Highlight = (text: string) => [start: number, end: number][];

function highlighted(text: string, highlight: Highlight | undefined): ReactNode {
  if (!highlight) return text;
  const nodes: ReactNode[] = [];
  let at = 0;
  for (const [start, end] of highlight(text)) {
    nodes.push(text.slice(at, start), <mark>{text.slice(start, end)}</mark>);
    at = end;
  }
  return inOrder([...nodes, text.slice(at)]);
}

/** Matches a text anywhere, whatever its case. */
export function patternFor(text: string): Highlight | undefined {
  if (text === "") return undefined;
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return (within) => rangesOf(pattern, within);
}

/** Text from a log, with masked secrets and the matches of a search set off. */
export function LogText({ text, highlight }: { text: string; highlight?: Highlight }): ReactNode {
  if (!text.includes(HIDDEN)) return highlighted(text, highlight);
  return inOrder(text.split(HIDDEN).flatMap((part, at) => [at > 0 && HIDDEN_BADGE, highlighted(part, highlight)]));
}

export function PhraseText({ words, highlight }: { words: Phrase; highlight?: Highlight }): ReactNode {
  return inOrder(
    words.flatMap(({ text, tone }, at) => [
      at > 0 && " ",
      // biome-ignore lint/correctness/useJsxKeyInIterable: inOrder gives the keys
      <span className={tone}>
        <LogText text={text} highlight={highlight} />
      </span>,
    ]),
  );
}

export function Badges({ badges }: { badges: Words[] }): ReactNode {
  return badges.map(({ text, tone }) => (
    <span key={text} className={`badge ${tone}`}>
      {text}
    </span>
  ));
}
