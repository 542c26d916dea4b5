import { finished } from "node:stream/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { version } from "../../../package.json";
import type { ReadingOptions } from "../../../shared/protocol.ts";
import { tell } from "../terminal.ts";
import { INSTRUCTIONS, investigation } from "./guide.ts";
import { Shelf } from "./shelf.ts";
import { registerTools } from "./tools.ts";

function serverFor(shelf: Shelf): McpServer {
  const server = new McpServer({ name: "turnscope", title: "Turnscope", version }, { instructions: INSTRUCTIONS });
  registerTools(server, shelf);
  server.registerPrompt(
    "investigate",
    {
      title: "Investigate",
      description: "Find what went wrong in an agent's logs, and the lines that prove it",
      argsSchema: z.object({
        question: z.string().optional().describe("What you want to know, such as why the last turn was slow"),
        source: z.string().optional().describe("The path of the log or transcript"),
      }),
    },
    ({ question, source }) => ({
      messages: [{ role: "user", content: { type: "text", text: investigation(question, source) } }],
    }),
  );
  return server;
}

/** Lasts until the client closes standard input. */
export async function serveMcp(sources: string[], reading: ReadingOptions): Promise<void> {
  const shelf = new Shelf(sources, reading);
  serveStdio(() => serverFor(shelf), { onerror: ({ message }) => tell(message) });
  await finished(process.stdin);
}
