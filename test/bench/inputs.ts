import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { generateLog, REFERENCE } from "../support/generator.ts";
import { tallowSession } from "../support/logs.ts";
import { fixture, isolatedEnv, scratchFolder } from "../support/scratch.ts";
import { writePinoLog } from "./pino-log.ts";
import { turn, writeDatabase } from "./shapes.ts";

export const MEGABYTES = 500;
const folder = scratchFolder();
export const env = isolatedEnv();
cpSync(join(REFERENCE, "tools/lnav-formats.json"), join(env.XDG_CONFIG_HOME, "lnav/formats/installed/turnscope.json"));

const made = new Map<string, { path: string; records: number }>();

/** Each input is written once, when it is first asked for. lnav knows the formats by these file names. */
function once(name: string, write: (path: string) => number) {
  const path = join(folder, name);
  if (!made.has(name)) {
    made.set(name, { path, records: write(path) });
    // Otherwise the system would still be writing it out during the first runs.
    appendFileSync(path, "", { flush: true });
  }
  return made.get(name);
}

export const generated = (format: string) =>
  once(`${format}.log`, (path) => generateLog(format, MEGABYTES, path).records);

export const pino = () => once("pino.log", (path) => writePinoLog(path, MEGABYTES));

/** A real sample over and over: its colour, its multi-line events and its many shapes of line. */
export const repeated = (sample: string, name: string) =>
  once(name, (path) => {
    const block = readFileSync(fixture(sample), "utf8").repeat(20);
    for (let bytes = 0; bytes < MEGABYTES * 1e6; bytes += Buffer.byteLength(block)) appendFileSync(path, block);
    return 0;
  });

/** A real session over and over, each time with new ids, so that nothing counts as a repeat. */
export const claudeCode = () =>
  once("claude-code.jsonl", (path) => {
    const session = readFileSync(join(REFERENCE, "samples/claude-code/long-session.jsonl"), "utf8");
    const copies = Math.ceil((MEGABYTES * 1e6) / Buffer.byteLength(session));
    for (let copy = 0; copy < copies; copy++)
      appendFileSync(path, session.replace(/"(?:uuid|parentUuid|id|tool_use_id)":"/g, `$&${copy}-`));
    return copies * session.trimEnd().split("\n").length;
  });

export const shaped = (write: (path: string, megabytes: number) => number, megabytes: number) =>
  once(`${write.name}-${megabytes}`, (path) => write(path, megabytes));

export const largeDatabase = () => shaped(writeDatabase, 1000);

export const tenMillionRows = () =>
  once("ten-million.log", (path) => {
    for (let session = 0; session < 1000; session++) {
      appendFileSync(
        path,
        tallowSession(`s${session}`, "Go") +
          Array.from({ length: 2499 }, (_, at) => turn(at, at % 3 ? "read" : "bash")).join(""),
      );
    }
    return 10_000_000;
  });

export const hugeSession = () =>
  once("huge-session.log", (path) => {
    writeFileSync(
      path,
      tallowSession("huge", "Huge") +
        Array.from({ length: 25_000 }, (_, at) => turn(at)).join("") +
        tallowSession("small", "Small"),
    );
    return 0;
  });

export const hugeStoredConversation = () =>
  once("conversations.db", (path) => {
    const { database, save } = chattyDatabase(path);
    const items = Array.from({ length: 7 }, (_, at) =>
      toolCall("read_file", { path: `src/${at}.rs` }, { output: "fn main() {}\n".repeat(10) }),
    );
    save(
      "huge",
      Array(5000)
        .fill([user("Read it"), assistant("Done")])
        .flat(),
      Array(5000).fill([null, { items }]).flat(),
    );
    save("small", [user("Hi"), assistant("Hello")], [], 1_790_000_001);
    database.close();
    return 0;
  });
