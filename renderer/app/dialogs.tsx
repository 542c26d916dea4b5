import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { COMMAND_LIST } from "../../shared/commands.ts";
import { ExportForm } from "../exports/export-form.tsx";
import { showSource, showTab } from "../state/actions.ts";
import { activeSource, type Question, useApp } from "../state/store.ts";
import { setQuery } from "../state/timeline.ts";
import { Button } from "../ui/controls.tsx";
import { keyLabel } from "../ui/key-label.ts";
import { type Suggestion, useSuggestions } from "../ui/suggestions.tsx";
import { isOffered, runCommand } from "./commands.ts";

/** Closing the element, rather than only removing it, gives the focus back to where it was. */
function closeDialog(): void {
  document.querySelector("dialog")?.close();
  useApp.setState({ dialog: null });
}

function showModal(element: HTMLDialogElement | null): void {
  element?.showModal();
}

function Dialog({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <dialog ref={showModal} aria-label={label} closedby="any" onCancel={closeDialog}>
      {children}
    </dialog>
  );
}

function Palette(): ReactNode {
  const [text, setText] = useState("");
  const { sources, host } = useApp.getState();
  const source = activeSource(useApp.getState());
  const applySaved = (query: string) => (): void => {
    if (source) setQuery(source.id, query);
    showTab("Timeline");
  };
  const entries = [
    ...COMMAND_LIST.filter(({ id }) => id !== "palette" && isOffered(id)).map(({ id, label, keys = [] }) => {
      return { label, run: () => runCommand(id), hint: keys.map((key) => <kbd key={key}>{keyLabel(key)}</kbd>) };
    }),
    ...sources.map(({ id, name }) => ({ label: `Source: ${name}`, run: () => showSource(id), hint: "" })),
    ...(host?.savedQueries ?? []).map(({ name, query }) => ({
      label: `Query: ${name}`,
      run: applySaved(query),
      hint: query,
    })),
  ];
  const words = text.toLowerCase().split(/\s+/);
  const suggestions = entries.flatMap(({ label, hint, run }, at): Suggestion[] => {
    const take = (): void => {
      closeDialog();
      run();
    };
    return words.every((word) => label.toLowerCase().includes(word)) ? [{ key: `${at}`, label, hint, take }] : [];
  });
  const { attributes, handle, list } = useSuggestions(suggestions, "Commands", true);
  return (
    <Dialog label="Commands">
      <div className="field">
        <Search />
        <input
          {...attributes}
          aria-label="Command"
          placeholder="Type a command"
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={handle}
        />
      </div>
      {list || <p className="muted">No command has these words.</p>}
    </Dialog>
  );
}

function Prompt({ question: { title, hint, initial = "", action, submit } }: { question: Question }): ReactNode {
  const [text, setText] = useState(initial);
  const [mistake, setMistake] = useState<string>();
  return (
    <Dialog label={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const refusal = submit(text.trim());
          if (refusal) setMistake(refusal);
          else closeDialog();
        }}
      >
        <h2>{title}</h2>
        <div className="field">
          <input
            aria-label={title}
            aria-invalid={mistake !== undefined}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        <div className="actions">
          <span className={mistake ? "grow bad" : "grow muted"} role="status">
            {mistake ?? hint}
          </span>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" className="button primary">
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Export(): ReactNode {
  const source = useApp(activeSource);
  return <Dialog label="Export">{source && <ExportForm source={source} onClose={closeDialog} />}</Dialog>;
}

export function Dialogs(): ReactNode {
  const dialog = useApp((state) => state.dialog);
  if (!dialog) return null;
  if (dialog.type === "export") return <Export />;
  return dialog.type === "palette" ? <Palette /> : <Prompt key={dialog.title} question={dialog} />;
}
