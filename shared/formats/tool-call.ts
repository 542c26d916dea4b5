import { jsonSection, type Section, textSection } from "../model/detail.ts";
import { asFields, asList, asText, type Fields, isFields, type Json, omit, tryParseJson } from "../model/json.ts";
import { pairs } from "../model/phrase.ts";

// Agents name their tools' arguments much alike, so every format shows them the same way.

const SUBJECT_KEYS = [
  "command",
  "cmd",
  "pattern",
  "query",
  "url",
  "path",
  "file_path",
  "task",
  "description",
  "prompt",
];
const EDIT_KEYS = [
  ["oldText", "newText"],
  ["old_string", "new_string"],
  ["old_content", "new_content"],
  ["old_text", "new_text"],
];
const TERMINAL_KEYS = ["stdout", "stderr"];

/** What a call is about, in a few words. */
export function describeArguments(args: Json | undefined): string {
  if (!isFields(args)) return asText(args);
  const key = SUBJECT_KEYS.find((candidate) => typeof args[candidate] === "string");
  if (Array.isArray(args.command)) return args.command.map(asText).join(" ");
  if (key === undefined) return pairs(args);
  return key === "pattern" && args.path ? `${args.pattern} in ${asText(args.path)}` : asText(args[key]);
}

function editSections(edit: Fields, title: string): Section[] {
  return EDIT_KEYS.flatMap(([oldKey, newKey]) => {
    const { [oldKey]: before, [newKey]: after } = edit;
    return typeof before === "string" && typeof after === "string" ? [{ title, type: "diff", before, after }] : [];
  });
}

export function argumentSections(args: Json | undefined): Section[] {
  if (!isFields(args)) return textSection("Input", args, "code");
  const edits = asList(args.edits);
  return [
    ...textSection("Command", args.command, "code"),
    ...editSections(args, "Edit"),
    ...edits.flatMap((edit, at) => editSections(asFields(edit), edits.length > 1 ? `Edit ${at + 1}` : "Edit")),
    ...jsonSection("Input", Object.keys(args).join() === "command" ? undefined : args),
  ];
}

export function outputSections(output: string): Section[] {
  const value = tryParseJson(output);
  if (typeof value !== "object" || value === null) return textSection("Output", output, "terminal");
  if (!isFields(value)) return jsonSection("Output", value);
  const streams = TERMINAL_KEYS.flatMap((key) => textSection(key, value[key], "terminal"));
  return [...streams, ...jsonSection("Output", streams.length > 0 ? omit(value, TERMINAL_KEYS) : value)];
}

/** What a response asked for, with each tool named once. */
export function describeCalls(calls: readonly { name: string }[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { name } of calls) counts.set(name, (counts.get(name) ?? 0) + 1);
  const tools = Array.from(counts, ([name, count]) => (count > 1 ? `${name} ${count} times` : name));
  return tools.length > 0 ? `Called ${tools.join(", ")}.` : undefined;
}
