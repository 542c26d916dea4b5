import { once } from "node:events";
import { expect, test } from "vitest";
import { avocadoServer, TELEMETRY } from "../support/avocado-server.ts";
import { startTurnscope } from "../support/cli.ts";
import { open } from "../support/engine.ts";

async function connected(written: number, bufferSize?: number) {
  const server = await avocadoServer(written, bufferSize);
  const log = await open(server.url);
  const after = async (count: number) => {
    server.state.written = count;
    await log.source.refresh();
    return log.rows().map((_, row) => log.reader().store.fields(row));
  };
  return { server, log, after };
}

test("a server is followed with no row twice, through a buffer that keeps turning over", async () => {
  const { log, after } = await connected(0, 60);
  for (let written = 0; written < 538; written += 47) await after(written);
  expect(await after(538)).toEqual(TELEMETRY);
  expect(log.totals()).toMatchObject({ userTurns: 70, conversations: 4 });
  expect(log.source.status.notice).toBeNull();
});

test("missed rows get a notice and a mark", async () => {
  const { log, after } = await connected(20, 50);
  expect(await after(200)).toEqual([...TELEMETRY.slice(0, 20), ...TELEMETRY.slice(150, 200)]);
  expect(log.source.status.notice.text).toContain("Rows may have been missed");
  expect(log.rows().findIndex(({ marker }) => marker !== null)).toBe(20);
});

test("a restart that lost its last rows, and so reaches further back, repeats nothing", async () => {
  const { after } = await connected(100, 50);
  expect(await after(95)).toEqual(TELEMETRY.slice(50, 100));
});

test("a server that is down is tried until it is back", async () => {
  const { server, log } = await connected(10);
  log.source.follow();
  server.stop();
  await expect.poll(() => log.source.status.trouble).toContain("keeps trying");
  server.state.written = 30;
  await server.restart();
  await expect.poll(() => log.source.status).toMatchObject({ trouble: null, events: 30 });
  await log.close();
});

test("a redirect is not followed, and the commands take a URL", async () => {
  const server = await avocadoServer(538);
  await expect(open(`${server.url}/moved`)).rejects.toThrow("status 302");
  expect(server.state.requests).toHaveLength(1);
  const command = startTurnscope(["summary", `${server.url}/telemetry/chat`, "--json"]);
  await once(command.child, "close");
  expect(command.objects()).toMatchObject([{ format: "avocado", records: 500 }]);
});
