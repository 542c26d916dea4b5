import type { Page } from "playwright-core";
import { CLI } from "../support/scratch.ts";
import { untilPainted, windowOn } from "./in-window.ts";
import { env, generated, repeated, tenMillionRows } from "./inputs.ts";
import { atLeast, median, ms, report, runProcess, under } from "./measure.ts";

const QUERY = 'document.querySelector("[aria-label=Query]")';
const TALLY = "document.querySelector(\"[aria-label='Matching events']\")?.textContent";

/** From typing a query into an unfiltered timeline until its first rows, and until its final count, are painted. */
async function filter(page: Page, query: string) {
  await page.getByRole("combobox", { name: "Query" }).fill("");
  await page.getByLabel("Matching events").waitFor({ state: "detached" });
  await page.waitForTimeout(500);
  const first = untilPainted(page, `type(${QUERY}, ${JSON.stringify(query)})`, `/^[1-9]| of /.test(${TALLY} ?? "")`);
  const all = untilPainted(page, "", `${TALLY}?.includes(" of ")`);
  return { firstMs: await first, allMs: Math.max(await first, await all) };
}

/** The same words in three letter cases, so that no run can reuse another's work. */
function spellings(words: string) {
  return [words, words.toUpperCase(), words.replace(/^./, (letter) => letter.toUpperCase())];
}

async function againstLnav(what: string, path: string, searches: string[], least?: number) {
  const lnav = (...commands: string[]) => runProcess(["lnav", "-n", "-q", ...commands, path], env).ms;
  const load = lnav();
  const beyondLoad = searches.map((words) => lnav("-c", `:filter-in ${words}`) - load);
  const { app, page } = await windowOn(path);
  for (const [at, words] of searches.entries()) {
    const runs = [];
    for (const spelled of spellings(words)) runs.push(await filter(page, `"${spelled}"`));
    const [ours, theirs] = [median(runs.map(({ allMs }) => allMs)), beyondLoad[at]];
    report(
      `window: search 500 MB ${what} for "${words}"`,
      `${ms(ours)}, lnav ${ms(theirs)}: ${(theirs / ours).toFixed(1)}x`,
      least && atLeast(theirs / ours, least),
    );
    report("  first matches", ms(median(runs.map(({ firstMs }) => firstMs))));
  }
  await app.close();
}

export async function searching() {
  const { app, page } = await windowOn(tenMillionRows().path);
  for (const query of [
    "level:error",
    "duration>2s",
    "session:s500",
    "tool:bash",
    "cat:tool",
    "tool:bash duration>2s",
  ]) {
    const runs = [await filter(page, query), await filter(page, query), await filter(page, query)];
    const took = median(runs.map(({ allMs }) => allMs));
    report(`window: ${query}, 10 million rows`, ms(took), query.includes(" ") ? undefined : under(took, 100));
  }
  await app.close();

  const { path } = generated("tallow");
  await againstLnav("tallow", path, ["econnreset", "auth module", "rg"], 10);
  await againstLnav("with colour", repeated("chatty/logs/desktop-faults.log", "coloured.log").path, ["tool failed"]);
  for (const query of ["econnreset", "args.path:src/auth/*", "payloadBytes>19990", "/ECONN\\w+/"]) {
    report(
      `query --count '${query}', 500 MB, with opening`,
      ms(runProcess([process.execPath, CLI, "query", path, query, "--count"], env).ms),
    );
  }
  const printed = runProcess([process.execPath, CLI, "query", path, "--tail", "200000", "--json"], env);
  report("query --tail 200000 --json, 500 MB, with opening", ms(printed.ms));
}
