import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** As Vite lists what it bundled. */
interface Bundled {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

/** Style sheets bring these in, which Vite does not list. */
const FONTS = ["@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"];

function installed(root: string, name: string): Bundled {
  const read = (file: string): string => readFileSync(join(root, "node_modules", name, file), "utf8");
  const { version, license } = JSON.parse(read("package.json"));
  return { name, version, identifier: license, text: read("LICENSE") };
}

/** Replaces the bundles' lists with one file that holds each licence once. */
export function writeLicenses(root: string, lists: string[]): void {
  const bundled = lists.flatMap((list): Bundled[] => JSON.parse(readFileSync(list, "utf8")));
  const sections = [...bundled, ...FONTS.map((name) => installed(root, name))].map(
    ({ name, version, identifier = "see below", text = "" }) =>
      `## ${name} ${version} (${identifier})\n\n${text.trim()}\n`,
  );
  const heading = "# Licences of the fonts and libraries in Turnscope\n";
  writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.md"), [heading, ...[...new Set(sections)].sort()].join("\n"));
  for (const list of lists) rmSync(list);
}
