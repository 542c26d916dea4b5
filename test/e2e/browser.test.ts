import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startTurnscope, turnscope } from "../support/cli.ts";
import { tallow } from "../support/logs.ts";
import { copyOf, isolatedEnv } from "../support/scratch.ts";

const CHROMIUM = "/usr/bin/chromium";

async function serve(args: string[], env = isolatedEnv()) {
  const { child, output } = startTurnscope(args, env);
  await expect.poll(() => output.stdout).toContain("\n");
  const address = new URL(output.stdout.trim());
  return { child, output, address, token: address.searchParams.get("token") };
}

test.skipIf(!existsSync(CHROMIUM))(
  "a browser follows, filters, traces and exports, and says when the command has ended",
  async () => {
    const log = copyOf("tallow/faults.log");
    const env = isolatedEnv();
    const { child, address } = await serve(["--browser", log], env);
    const browser = await chromium.launch({ executablePath: CHROMIUM, env });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    await page.goto(address.href);
    const rowCount = () => page.getByRole("grid", { name: "Timeline" }).getAttribute("aria-rowcount");
    await expect.poll(rowCount).toBe("137");
    expect(await page.getByRole("button", { name: "Open…" }).count()).toBe(0);

    appendFileSync(
      log,
      tallow("tool/call", { toolCallId: "late", name: "deploy", args: { command: "ship TOKEN=hunter2hunter2" } }),
    );
    await page.getByRole("combobox", { name: "Query" }).fill("tool:deploy");
    await expect.poll(rowCount).toBe("1");
    await page.getByRole("button", { name: /^Export/ }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page
        .getByRole("dialog")
        .getByRole("button", { name: /^Export|^Save/ })
        .click(),
    ]);
    expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toMatchObject({
      line: 138,
      summary: expect.stringContaining("TOKEN=[hidden]"),
    });

    await page.getByRole("tab", { name: "Trace" }).click();
    await page.getByRole("tree", { name: "Trace" }).getByRole("treeitem").first().waitFor();
    await page.keyboard.press("Control+k");
    await page.keyboard.type("Theme: Dark\n");
    await expect.poll(() => page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(16, 18, 22)");
    expect(problems).toEqual([]);

    child.kill();
    await page.getByRole("alert").getByText("The connection to Turnscope is lost").waitFor();
  },
);

describe("the server", () => {
  const statusOf = async (address: URL, path: string, headers = {}) => {
    const [response] = await once(get({ host: "127.0.0.1", port: address.port, path, headers }), "response");
    response.resume();
    return response.statusCode;
  };

  test("gives nothing without the token, to another host's name, or to another page", async () => {
    const { address, token } = await serve(["--browser", copyOf("tallow/faults.log")]);
    const page = `/${token}/`;
    const asked: [string, object, number][] = [
      [page, {}, 200],
      [page, { host: "localhost:9999" }, 200],
      ["/", {}, 403],
      ["/index.html", {}, 403],
      [`/?token=${"0".repeat(token.length)}`, {}, 403],
      [page, { host: `rebound.example:${address.port}` }, 403],
      [page, { origin: "http://127.0.0.1:1" }, 403],
      [`${page}../node/commands.cjs`, {}, 403],
      [`${page}..%2f..%2fpackage.json`, {}, 404],
      [`${page}export/made-up`, {}, 404],
    ];
    for (const [path, headers, status] of asked)
      expect([path, headers, await statusOf(address, path, headers)]).toEqual([path, headers, status]);
  });

  test("opens a socket only for its own page, and outlives one that talks nonsense", async () => {
    const { address, token } = await serve(["--browser"]);
    const connect = (path: string, origin?: string) => new WebSocket(`ws://${address.host}${path}`, { origin });
    const refused = [
      connect("/engine", address.origin),
      connect(`/${token}/engine`, "http://elsewhere.example"),
      connect(`/${token}/engine`),
    ];
    for (const [error] of await Promise.all(refused.map((socket) => once(socket, "error"))))
      expect(error.message).toContain("403");
    for (const nonsense of ["{", "null"]) {
      const socket = connect(`/${token}/engine`, address.origin);
      await once(socket, "open");
      socket.send(nonsense);
      await once(socket, "close");
    }
    expect(await statusOf(address, `/${token}/`)).toBe(200);
  });

  test("refuses a port that is in use", async () => {
    const { address } = await serve(["--browser"]);
    expect(turnscope(["--browser", "--port", address.port])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("port is in use"),
    });
  });

  test.runIf(process.platform === "linux").each([
    [{ DISPLAY: "", WAYLAND_DISPLAY: "" }, "there is no display"],
    [{ ELECTRON_OVERRIDE_DIST_PATH: "/nowhere" }, "Electron is not installed"],
  ])("stands in for the app with %o", async (lack, reason) => {
    const { output, address, token } = await serve([copyOf("tallow/faults.log")], { ...isolatedEnv(), ...lack });
    expect([output.stderr, await statusOf(address, `/${token}/`)]).toEqual([expect.stringContaining(reason), 200]);
  });
});
