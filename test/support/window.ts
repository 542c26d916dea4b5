import { expect, onTestFinished } from "vitest";
import { launch } from "./app.ts";

/** The app for one test, which fails if the window logged an error. */
export async function startApp(sources: string[] = [], home?: string) {
  const running = await launch(sources, home);
  onTestFinished(async () => {
    await running.app.close();
    expect(running.problems).toEqual([]);
  });
  return running;
}

export function textIn(locator: { allInnerTexts(): Promise<string[]> }) {
  return expect.poll(async () => (await locator.allInnerTexts()).join("\n").replace(/[ \t\n]+/g, " "));
}
