import { expect, test } from "vitest";
import { copyOf, fixture } from "../support/scratch.ts";
import { startApp, textIn } from "../support/window.ts";

test("figures obey the query, and lead to their events", async () => {
  const { page, tab, button, rowCount, inspector } = await startApp([fixture("tallow/faults.log")]);
  const card = (name: string) => page.getByRole("region", { name });
  const query = page.getByRole("combobox", { name: "Query" });
  await tab("Insights");
  await textIn(card("Tools")).toContain("bash 11 6 3 32.3 s 208 ms 31.0 s 31.0 s");
  await textIn(card("Tokens and cost")).toContain("Unknown");

  await button("bash, 30.0 s to 1m 40s: 1 call").click();
  await expect.poll(rowCount).toBe(1);
  await tab("Insights");
  await textIn(card("Tools").locator("tbody")).toBe("bash 1 0 0 31.0 s 31.0 s 31.0 s 31.0 s ");

  await query.fill("cat:error");
  await textIn(card("Tools")).toContain("No tool calls");
  await card("Errors").locator("summary", { hasText: "reading 'branch'" }).click();
  await button(/^Line \d+/)
    .first()
    .click();
  await textIn(inspector).toContain("status-line.mjs");
});

test("the review shows both rates and drills down to a prompt; a database leads to its trace", async () => {
  const { page, tab, button, tree } = await startApp([
    copyOf("chatty/db/conversations.db"),
    fixture("avocado/chat-telemetry.ndjson"),
  ]);
  const review = page.getByRole("region", { name: "Review" });
  const show = async (name: RegExp) => {
    await button(name).first().click();
    await tab("Insights");
  };
  await show(/chat-telemetry/);
  await textIn(review).toMatch(/24\.3%.*3\.2%/);
  await review.locator("summary", { hasText: "Swap the wording" }).click();
  await button("Review this prompt only").click();
  await textIn(review.getByRole("list", { name: "Failures by outcome" })).toBe("planning_exhausted 4");

  await show(/conversations\.db/);
  await page.getByRole("group", { name: "Tokens per request" }).getByRole("button").last().press("Enter");
  await expect.poll(() => tree.getByRole("treeitem", { selected: true }).count()).toBe(1);
});
