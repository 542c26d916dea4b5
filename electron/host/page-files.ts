import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".woff2": "font/woff2",
  ".svg": "image/svg+xml",
};

/** The page may load its own files and talk to where it came from, and nothing else. */
const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

interface PageFile {
  content: Buffer<ArrayBuffer>;
  headers: Record<string, string>;
}

/** A file of the built window. `below` is the part of the path that leads to the window's folder. */
export async function pageFile({ pathname }: URL, below = ""): Promise<PageFile | undefined> {
  // Parsing the address has resolved every "..", and nothing is decoded afterwards, so a path cannot leave the folder.
  const path = pathname.slice(below.length).replace(/\/$/, "/index.html");
  const type = CONTENT_TYPES[extname(path)];
  const content = type && (await readFile(join(import.meta.dirname, "../renderer", path)).catch(() => undefined));
  return content
    ? { content, headers: { "content-type": type, "content-security-policy": CONTENT_SECURITY_POLICY } }
    : undefined;
}
