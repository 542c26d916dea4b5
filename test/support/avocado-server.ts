import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { textOf } from "./engine.ts";

export const TELEMETRY = textOf("avocado/chat-telemetry.ndjson")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** A stand-in on loopback that replays the sample: its buffer holds the last rows of the first `written`. */
export async function avocadoServer(written: number, bufferSize = 500) {
  const state = { written, requests: [] as string[] };
  const server = createServer(({ url }, response) => {
    state.requests.push(url);
    const { pathname, searchParams } = new URL(url, "http://stand-in");
    const buffer = TELEMETRY.slice(Math.max(0, state.written - bufferSize), state.written);
    const rows = buffer.slice(-Math.min(1000, Number(searchParams.get("limit") ?? 100)));
    if (pathname === "/moved/telemetry/chat") response.writeHead(302, { location: "/telemetry/chat" });
    else if (pathname !== "/telemetry/chat") response.writeHead(404);
    response.end(JSON.stringify({ totalBuffered: buffer.length, returned: rows.length, rows }));
  });
  const start = (port = 0) => once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  await start();
  const { port } = server.address();
  onTestFinished(stop);
  return { state, url: `http://127.0.0.1:${port}`, stop, restart: () => start(port) };
}
