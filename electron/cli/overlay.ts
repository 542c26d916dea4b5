import { jsonLine, safe } from "../../shared/model/inert.ts";
import { InputError } from "../../shared/model/limits.ts";
import type { Overlay } from "../../shared/model/overlay.ts";
import { bisect } from "../../shared/model/table.ts";
import { overlayPage } from "../engine/pages/overlays.ts";
import type { Reader } from "../engine/pages/reader.ts";
import { findConversation } from "./find-conversation.ts";
import { type CommonOptions, openWhole } from "./open.ts";
import { printLines } from "./terminal.ts";

interface OverlayOptions extends CommonOptions {
  line?: number;
  conversation?: string;
}

function overlayOf(reader: Reader, { line, conversation }: OverlayOptions): Overlay {
  const { overlay: capability, name } = reader.format;
  if (!capability) throw new InputError(`this source (${name}) does not record what an app had on screen`);
  const missing = (): InputError =>
    new InputError(
      capability.from === "events"
        ? `there are no render events here. ${capability.advice.text} ${capability.advice.command}`
        : "a database has no lines; use --conversation ID",
    );
  if (conversation !== undefined) {
    const page = overlayPage(reader, findConversation(reader, conversation), undefined, null);
    if (!page || page.type === "missing") throw missing();
    return page.overlay;
  }
  if (capability.from === "state") throw missing();
  const { events, symbols } = reader.index;
  const kinds = events.kind.subarray(0, events.length);
  if (!capability.requiredKinds.some((kind) => kinds.includes(symbols.idOf(kind)))) throw missing();
  const lastLine = events.lineOf(events.length - 1) + reader.store.raw(events.length - 1).split("\n").length - 1;
  if (line !== undefined && (line < 1 || line > lastLine))
    throw new InputError(`the lines here run from 1 to ${lastLine}`);
  return capability.at(
    reader,
    bisect(events.length, (row) => events.lineOf(row) > (line ?? Number.POSITIVE_INFINITY)) - 1,
  );
}

export async function overlay(path: string, options: OverlayOptions): Promise<void> {
  const reader = (await openWhole(path, options)).reader();
  const state = overlayOf(reader, options);
  return printLines(options.json ? [jsonLine(state)] : (reader.format.overlay?.print(state) ?? []).map(safe));
}
