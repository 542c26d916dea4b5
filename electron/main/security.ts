import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { app, type IpcMainEvent, type IpcMainInvokeEvent, protocol, session } from "electron";

const SCHEME = "turnscope";
const ORIGIN = `${SCHEME}://app`;
export const START_PAGE = `${ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".woff2": "font/woff2",
};

/** Must be called before the app is ready. */
export function prepareSecurity(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on("web-contents-created", (_event, contents) => {
    contents.on("will-frame-navigate", (event) => event.preventDefault());
    contents.on("will-attach-webview", (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: "deny" }));
  });
}

async function serve({ url }: Request): Promise<Response> {
  // Parsing resolves every "..", and nothing is decoded afterwards, so a path cannot leave the folder.
  const { pathname } = new URL(url);
  const content = await readFile(join(import.meta.dirname, "../renderer", pathname)).catch(() => undefined);
  const type = CONTENT_TYPES[extname(pathname)];
  if (!content || !type) return new Response(null, { status: 404 });
  return new Response(content, {
    headers: { "content-type": type, "content-security-policy": CONTENT_SECURITY_POLICY },
  });
}

/** Logs are untrusted: the window loads the app's own files and nothing else, and may do nothing but copy. */
export function lockDownSession(): void {
  const { defaultSession } = session;
  protocol.handle(SCHEME, serve);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(`${ORIGIN}/`) && !url.startsWith("devtools:") }),
  );
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(permission === "clipboard-sanitized-write"),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission) => permission === "clipboard-sanitized-write");
  // It would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}

export function isFromOurPage({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame?.url === START_PAGE;
}
