// npm run screenshots: makes the pictures in docs/images from the demo data.
import { join } from "node:path";
import { launch } from "./support/app.ts";
import { ROOT } from "./support/scratch.ts";

const { app, page, timeline, tree, tab, button, resize } = await launch();

async function capture(name: string) {
  await page.mouse.move(700, 20);
  await page.waitForTimeout(600);
  await page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
}

await resize(1400, 820);
await page.emulateMedia({ colorScheme: "dark" });
await button("Try the demo data").click();
await timeline.press("Home");
await timeline.locator('[aria-rowindex="13"]').click();
await capture("timeline");

await tab("Insights");
await button(/slowest bash call/).waitFor();
await capture("insights");

await button(/^desktop-faults/).click();
await tab("Findings");
await button("Line 150").click();
await capture("findings");

await tab("Messages");
await page.getByRole("option", { name: /Where do rows/ }).click();
await button("Line 205").waitFor();
await page.getByLabel("Moment").fill("124");
await capture("overlay");

await page.emulateMedia({ colorScheme: "light" });
await button(/^conversations\.db/).click();
await page.getByRole("option", { name: /Missing rows/ }).click();
await tree.getByText("shell_execute").click();
await capture("trace");
await app.close();
