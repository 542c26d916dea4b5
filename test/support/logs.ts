let clock = Date.UTC(2026, 2, 1, 12);

/** One line of a tallow log, a millisecond after the last unless a time is given. */
export function tallow(name: string, data: object = {}, time = ++clock) {
  const [cat, evt] = name.split("/");
  return `${JSON.stringify({ ts: new Date(time).toISOString(), cat, evt, data })}\n`;
}

export function tallowSession(sessionId: string, prompt: string, time?: number) {
  return [
    tallow("session/log_start", { sessionId, cwd: "/work", pid: 1 }, time),
    tallow("session/start", { sessionId, model: "m", tools: [] }, time),
    tallow("agent/before_start", { promptPreview: prompt }, time),
    tallow("turn/start", { turnIndex: 0 }, time),
  ].join("");
}

export function chatty(level: string, target: string, text: string) {
  return `${new Date(++clock).toISOString().replace("Z", "000Z")} ${level.padStart(5)} ${target}: ${text}\n`;
}

export const note = (text: string) => `{"msg":"${text}"}\n`;
