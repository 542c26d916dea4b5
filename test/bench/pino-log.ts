import { appendFileSync } from "node:fs";

const ROUTES = ["/api/chat", "/api/sessions", "/api/files", "/api/search", "/health"];
const AGENTS = ["Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36", "curl/8.9.1", "node"];
const FAULTS = ["429 Too Many Requests", "connect ECONNREFUSED 10.0.3.7:5432", 'Unexpected token "<" in JSON'];
const PROMPTS = ["Summarise this thread", 'Fix the test\nIt says "timeout"', "Wie wird das Wetter in 東京?"];
const IN_FLIGHT = 8;

/** Writes a server's pino log: pino-http's records among the app's own, with requests that overlap. Returns their count. */
export function writePinoLog(path: string, megabytes: number, seed = 1): number {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <Item>(items: Item[]) => items[below(items.length)];
  const hex = (length: number) => Array.from({ length }, () => below(16).toString(16)).join("");

  function failure() {
    const message = pick(FAULTS);
    const frames = Array.from(
      { length: 3 + below(8) },
      (_, at) => `    at step${at} (/app/src/chat.js:${below(400)}:7)`,
    );
    return { type: "Error", message, stack: [`Error: ${message}`, ...frames].join("\n") };
  }

  function* request(): Generator<[number, object]> {
    const requestId = [8, 4, 4, 4, 12].map(hex).join("-");
    const url = `${pick(ROUTES)}/${below(100_000)}`;
    const headers = { host: "api.example.com", "user-agent": pick(AGENTS), accept: "*/*" };
    const req = { id: requestId, method: pick(["GET", "POST"]), url, headers, remotePort: 30_000 + below(30_000) };
    if (below(2) === 0) yield [30, { requestId, prompt: pick(PROMPTS), model: "demo-model", msg: "chat request" }];
    for (let calls = below(3); calls > 0; calls--) {
      const durationMs = below(5000);
      const args = { path: `src/${hex(4)}.ts` };
      yield [durationMs > 4700 ? 40 : 20, { requestId, tool: "read_file", args, durationMs, msg: "tool finished" }];
    }
    if (below(5) === 0) yield [20, { key: `user:${below(9000)}`, hit: below(4) > 0, msg: "cache lookup" }];
    if (below(50) === 0) yield [10, { queue: below(20) }];
    const err = below(30) === 0 ? failure() : undefined;
    if (err) yield [50, { requestId, err, msg: "model call failed" }];
    const res = {
      statusCode: err ? 500 : 200,
      headers: { "content-type": "application/json", etag: `W/"${hex(12)}"` },
    };
    yield [30, { req, res, responseTime: below(9000), msg: err ? "request errored" : "request completed" }];
  }

  const open = Array.from({ length: IN_FLIGHT }, request);
  let time = Date.UTC(2026, 2, 1);
  let records = 0;
  for (let bytes = 0; bytes < megabytes * 1e6; ) {
    const lines: string[] = [];
    while (lines.length < 2000) {
      const slot = below(IN_FLIGHT);
      const { value, done } = open[slot].next();
      time += below(20);
      if (done) open[slot] = request();
      else lines.push(`${JSON.stringify({ level: value[0], time, pid: 4242, hostname: "app-1", ...value[1] })}\n`);
    }
    const block = Buffer.from(lines.join(""));
    appendFileSync(path, block);
    bytes += block.length;
    records += lines.length;
  }
  return records;
}
