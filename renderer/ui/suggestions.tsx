import "./suggestions.css";
import { type InputHTMLAttributes, type KeyboardEvent, type ReactNode, useId, useState } from "react";

export interface Suggestion {
  key: string;
  label: ReactNode;
  hint?: ReactNode;
  take(): void;
}

interface Suggesting {
  /** For the text field. */
  attributes: InputHTMLAttributes<HTMLInputElement>;
  /** Moves through the suggestions, and says whether it used the key. */
  handle(event: KeyboardEvent): boolean;
  list: ReactNode;
}

/** The list under a text field. With `startsOnFirst`, Enter takes the first suggestion unless another was moved to. */
export function useSuggestions(suggestions: Suggestion[], label: string, startsOnFirst: boolean): Suggesting {
  const id = useId();
  const [movedTo, setMovedTo] = useState<string>();
  const moved = suggestions.findIndex(({ key }) => key === movedTo);
  const current = moved < 0 && startsOnFirst && suggestions.length > 0 ? 0 : moved;

  function handle(event: KeyboardEvent): boolean {
    const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
    const taken = event.key === "Enter" ? suggestions[current] : undefined;
    if (suggestions.length === 0 || (step === 0 && !taken)) return false;
    event.preventDefault();
    setMovedTo(
      taken ? undefined : suggestions.at(current < 0 && step < 0 ? -1 : (current + step) % suggestions.length)?.key,
    );
    taken?.take();
    return true;
  }

  const list = suggestions.length > 0 && (
    // Pressing must not take the focus from the text field.
    <div
      id={id}
      role="listbox"
      aria-label={label}
      className="suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map(({ key, label: text, hint, take }, at) => (
        <div
          key={key}
          id={`${id}-${at}`}
          role="option"
          aria-selected={at === current}
          ref={at === current ? (option) => void option?.scrollIntoView({ block: "nearest" }) : undefined}
          onClick={take}
        >
          <span className="grow clipped">{text}</span>
          <span className="muted clipped">{hint}</span>
        </div>
      ))}
    </div>
  );
  const attributes = {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-expanded": suggestions.length > 0,
    "aria-controls": suggestions.length > 0 ? id : undefined,
    "aria-activedescendant": current < 0 ? undefined : `${id}-${current}`,
  } as const;
  return { attributes, handle, list };
}
