import { createRequire } from "node:module";
import { _electron } from "playwright-core";
import { isolatedEnv, ROOT, scratchFolder } from "./scratch.ts";

/** Starts the real app. `problems` gathers what the window's console complains of. */
export async function launch(sources: string[] = [], home = scratchFolder()) {
  const app = await _electron.launch({
    executablePath: createRequire(import.meta.url)("electron"),
    args: [...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), ROOT, ...sources],
    env: isolatedEnv(home),
    // The app's own theme setting decides.
    colorScheme: null,
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(15_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  const timeline = page.getByRole("grid", { name: "Timeline" });
  return {
    app,
    page,
    home,
    problems,
    timeline,
    tree: page.getByRole("tree", { name: "Trace" }),
    inspector: page.getByRole("complementary", { name: "Inspector" }),
    tab: (name: string) => page.getByRole("tab", { name }).click(),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: typeof name === "string" }),
    rowCount: async () => ((await timeline.count()) === 0 ? 0 : Number(await timeline.getAttribute("aria-rowcount"))),
    menu: (id: string) =>
      app.evaluate(({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(), id),
    clipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    resize: (width: number, height: number) =>
      app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(size.width, size.height),
        { width, height },
      ),
  };
}

export type Running = Awaited<ReturnType<typeof launch>>;
