import Anser from "anser";
import type { ReactNode } from "react";
import { inOrder } from "../ui/words.tsx";

/** Titles and links, which the parser would leave in the text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
const SYSTEM_COMMAND = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?/g;

/** Colours become the theme's own, so that they can be read on either ground. */
export function TerminalText({ text }: { text: string }): ReactNode {
  const runs = Anser.ansiToJson(text.replace(SYSTEM_COMMAND, ""), { use_classes: true, remove_empty: true });
  const spans = runs.map(({ content, fg, decorations }) => (
    <span
      key="run"
      className={[fg?.replace("bright-", ""), ...decorations.map((decoration) => `ansi-${decoration}`)].join(" ")}
    >
      {content}
    </span>
  ));
  return <pre>{inOrder(spans)}</pre>;
}
