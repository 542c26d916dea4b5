import { factsSection, noteSection, type Section, textSection } from "../../model/detail.ts";
import type { Fields } from "../../model/json.ts";
import { bad, muted, type Phrase, phrase, plain, sentence, strong, type Words } from "../../model/phrase.ts";
import { isFailure, Status, StepFlag, StepKind } from "../../model/step.ts";
import type { StepView } from "../../model/step-view.ts";
import { encodeText } from "../../model/text.ts";
import { withoutEscapes } from "../../scan/clean.ts";
import type { Conversations, LogFormat, MessageText, StepLabel } from "../format.ts";
import { argumentSections, describeArguments, describeCalls, outputSections } from "../tool-call.ts";
import { type Block, type Call, type Entry, type EntryOf, type Result, textOf } from "./entry.ts";
import { gistOf } from "./gist.ts";
import { rules } from "./rules/index.ts";

/** More than a row can show, so that a long output is not cleaned only to be cut. */
const BRIEF_LENGTH = 2000;

function brief(text: string): string {
  return withoutEscapes(text.slice(0, BRIEF_LENGTH));
}

function blockWords(block: Block): Words[] {
  if (block.type === "call") return [strong(block.name), plain(describeArguments(block.args))];
  if (block.type === "result") return [(block.isError ? bad : muted)(brief(block.bare ?? block.text) || "no output")];
  return [block.type === "text" ? plain(brief(block.text)) : muted(brief(block.text))];
}

function summarize({ blocks, note, error }: Entry, tool: string | undefined): Phrase {
  const isResult = blocks.length === 1 && blocks[0].type === "result";
  const words = phrase(
    isResult && strong(tool),
    bad(error),
    ...(error ? [] : blocks.flatMap(blockWords)),
    muted(brief(note ?? "")),
  );
  return words.length === 0 && blocks.at(-1)?.type === "thinking" ? phrase(muted("not recorded")) : words;
}

export function blockSections(block: Block | undefined): Section[] {
  if (!block) return [];
  if (block.type === "call") return argumentSections(block.args);
  if (block.type === "result") return outputSections(block.text);
  return textSection(sentence(block.type), block.text, "markdown");
}

function entrySections({ blocks, note, error, facts = {} }: Entry): Section[] {
  return [
    ...noteSection("Error", error ?? false, "bad"),
    ...blocks.flatMap(blockSections),
    ...textSection("Text", blocks.length === 0 && note && note.length > 80 ? note : "", "terminal"),
    ...factsSection("Details", facts),
  ];
}

const NO_SUBAGENT = "Its transcript was not found, so its calls and tokens are missing from the totals.";

function speakerOf(message: StepView): string {
  if (message.has(StepFlag.User)) return "User";
  return message.has(StepFlag.System) ? "System" : "Text";
}

/** Reads the steps that `thread.ts` made. */
class Steps {
  readonly #entryOf: EntryOf;

  constructor(entryOf: EntryOf) {
    this.#entryOf = entryOf;
  }

  block(step: StepView): Block | undefined {
    return this.#entryOf(step.first).blocks[step.part - 1];
  }

  call(step: StepView): Call | undefined {
    const block = step.kind === StepKind.Tool ? this.block(step) : undefined;
    return block?.type === "call" ? block : undefined;
  }

  results(step: StepView): Result[] {
    const call = this.call(step);
    const results = this.#entryOf(step.last).blocks.filter((block) => block.type === "result");
    return results.filter(({ id }) => !call || id === call.id);
  }

  output(call: StepView): string | undefined {
    const results = this.results(call);
    return results.length > 0 ? results.map(({ text }) => text).join("\n") : undefined;
  }

  lacksSubagent(step: StepView): boolean {
    if (step.status !== Status.Ok || this.call(step)?.agent === undefined) return false;
    return !step.children().some(({ kind }) => kind === StepKind.Subagent);
  }

  /** What a sub-agent was asked. Its first record is either that or a header. */
  task(subagent: StepView): string {
    const prompt = subagent.has(StepFlag.User) ? subagent : subagent.children().find((step) => step.has(StepFlag.User));
    return this.text(prompt ?? subagent);
  }

  /** Of a step that is one block or one record. */
  text(step: StepView): string {
    const block = step.kind === StepKind.Turn ? undefined : this.block(step);
    return block && block.type !== "call" ? block.text : textOf(this.#entryOf(step.first));
  }

  answer(response: StepView): string {
    const messages = response.children().filter(({ kind }) => kind === StepKind.Message);
    return messages.map((message) => this.text(message)).join("\n\n");
  }

  error(step: StepView): string {
    if (step.kind === StepKind.Tool) {
      const texts = this.results(step).map(({ bare, text }) => bare ?? text);
      return gistOf(withoutEscapes(texts.join("\n")));
    }
    const entry = this.#entryOf(step.last);
    return withoutEscapes(entry.error ?? textOf(entry));
  }

  label(step: StepView): StepLabel {
    const words = (text: string): Phrase => phrase(muted(brief(text)));
    switch (step.kind) {
      case StepKind.Turn:
        return {
          name: `Turn ${step.ordinal}`,
          words: words(this.text(step)),
          badges: [!step.has(StepFlag.UserTurn) && muted("no prompt")],
        };
      case StepKind.Request:
        return {
          name: `Response ${step.ordinal}`,
          words: isFailure(step.status) ? phrase(bad(this.error(step))) : words(step.name),
        };
      case StepKind.Tool:
        return {
          name: step.name || "Tool",
          words: words(describeArguments(this.call(step)?.args)),
          badges: [this.lacksSubagent(step) && muted("sub-agent not found")],
        };
      case StepKind.Thinking:
        return { name: "Thinking", words: words(this.text(step) || "not recorded") };
      case StepKind.Subagent:
        return { name: step.name || this.call(step.parent)?.agent || "Sub-agent", words: words(this.task(step)) };
      case StepKind.Message:
        return { name: speakerOf(step), words: words(this.text(step)) };
      default:
        return { name: sentence(step.name), words: words(this.text(step)) };
    }
  }

  explain(step: StepView): Section[] {
    const entry = this.#entryOf(step.first);
    switch (step.kind) {
      case StepKind.Conversation:
        return factsSection("Session", { Id: step.name, ...entry.facts });
      case StepKind.Tool:
        return [
          ...noteSection("Sub-agent", this.lacksSubagent(step) && NO_SUBAGENT),
          ...argumentSections(this.call(step)?.args),
          ...outputSections(this.output(step) ?? ""),
        ];
      case StepKind.Request: {
        const last = this.#entryOf(step.last);
        // A result that names no call is what the environment said to the whole response.
        const feedback = last.blocks.filter((block) => block.type === "result" && block.id === "");
        return entrySections({ ...last, blocks: [{ type: "text", text: this.answer(step) }, ...feedback] });
      }
      default:
        return step.part > 0 && step.kind !== StepKind.Turn ? blockSections(this.block(step)) : entrySections(entry);
    }
  }

  message(step: StepView): MessageText {
    const text = step.kind === StepKind.Request ? this.answer(step) : this.text(step);
    const calls = step.children().filter(({ kind }) => kind === StepKind.Tool);
    let turn = step;
    while (turn.kind !== StepKind.Turn && turn.kind !== StepKind.Conversation) turn = turn.parent;
    const remarks = [
      turn.has(StepFlag.Abandoned) && "On an abandoned branch.",
      step.kind === StepKind.Request && isFailure(step.status) && text === "" && this.error(step),
      describeCalls(calls),
    ];
    return { text, bytes: encodeText(text).length, remark: remarks.filter(Boolean).join(" ") || undefined };
  }
}

type Wording = Pick<LogFormat, "summarize" | "explain" | "conversations" | "rules" | "hasManyCallsInRecord">;

/** All the words of a transcript format, from how it reads one record. */
export function transcriptWords(entryOf: EntryOf, own: Partial<Conversations> = {}): Wording {
  const steps = new Steps(entryOf);
  return {
    rules,
    hasManyCallsInRecord: true,
    summarize: (fields, _kind, tool) => summarize(entryOf(fields), tool),
    explain: (fields: Fields) => entrySections(entryOf(fields)),
    conversations: {
      nouns: { conversation: "session", turn: "turn" },
      resendsHistory: true,
      label: (step) => steps.label(step),
      explain: (step) => steps.explain(step),
      message: (step) => steps.message(step),
      call: (step) => ({ args: steps.call(step)?.args }),
      output: (step) => steps.output(step),
      errorOf: (step) => steps.error(step),
      ...own,
    },
  };
}
