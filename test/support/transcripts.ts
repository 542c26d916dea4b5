import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes a file, with its folders, as though this long ago. */
export function plant(path: string, text: string | Buffer, ageMs = 0) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  const time = new Date(Date.now() - ageMs);
  utimesSync(path, time, time);
  return path;
}

export const HOUR_MS = 3_600_000;

/** A Claude Code session of one prompt, in its usual place. */
export function plantSession(home: string, id: string, prompt: string, ageMs = 0, project = "/code/shop") {
  const line = {
    parentUuid: null,
    isSidechain: false,
    type: "user",
    uuid: `${id}-1`,
    sessionId: id,
    cwd: project,
    version: "2.1.0",
    timestamp: "2026-03-01T10:00:00.000Z",
    message: { role: "user", content: prompt },
  };
  const path = join(home, ".claude/projects", project.replaceAll("/", "-"), `${id}.jsonl`);
  return plant(path, `${JSON.stringify(line)}\n`, ageMs);
}
