import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import type { ReadingOptions } from "../../../shared/protocol.ts";
import { redeem } from "../../engine/exports/exports.ts";
import { pageFile } from "../../host/page-files.ts";
import { printLines, tell } from "../terminal.ts";
import { Gate } from "./gate.ts";
import { Sockets } from "./sockets.ts";

const PRIVATE = { "cache-control": "no-store", "referrer-policy": "no-referrer", "x-content-type-options": "nosniff" };
const REFUSAL = "Open the whole address that turnscope printed.\n";

async function download(ticket: string, response: ServerResponse): Promise<void> {
  const job = redeem(ticket);
  if (!job) return void response.writeHead(404).end();
  response.writeHead(200, {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="${job.fileName.replace(/[^\w.-]/g, "_")}"`,
  });
  // If it fails the connection is cut, so that the browser does not take a part for the whole.
  await job.deliver((text) => pipeline(text, response));
}

async function answer(gate: Gate, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeaders(new Map(Object.entries(PRIVATE)));
  const url = request.method === "GET" ? gate.admit(request) : undefined;
  if (!url) return void response.writeHead(403, { "content-type": "text/plain" }).end(REFUSAL);
  const [, token, folder, ticket] = url.pathname.split("/");
  if (folder === undefined) return void response.writeHead(303, { location: `/${gate.token}/` }).end();
  if (folder === "export") return download(ticket, response);
  const file = await pageFile(url, `/${token}`);
  response.writeHead(file ? 200 : 404, file?.headers).end(file?.content);
}

/** Serves the window on the loopback address until the process is ended. */
export async function serveWindow(sources: string[], reading: ReadingOptions, port = 0): Promise<void> {
  const gate = new Gate();
  const sockets = new Sockets();
  const server = createServer((request, response) => void answer(gate, request, response));
  server.on("upgrade", (request, socket, head) => {
    const url = gate.admit(request);
    socket.on("error", () => socket.destroy());
    if (url) sockets.accept(url.pathname.split("/")[2], request, socket, head);
    else socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  sockets.host.workspace.openArguments(sources, reading);
  const address = server.address() as AddressInfo;
  await printLines([`http://127.0.0.1:${address.port}/?token=${gate.token}`]);
  tell(
    `open that address, and press Ctrl+C when done. From another machine: ssh -L ${address.port}:127.0.0.1:${address.port} HOST`,
  );
  await once(server, "close");
}
