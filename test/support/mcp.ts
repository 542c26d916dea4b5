import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI, isolatedEnv } from "./scratch.ts";

/** The SDK's own client, on the built command. */
export async function connectMcp(sources: string[], env = isolatedEnv(), [command, ...args] = [process.execPath, CLI]) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({ command, args: [...args, "mcp", ...sources], env });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function raw(name: string, input = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: content.map((part) => part.text).join("") };
  }
  async function call(name: string, input = {}) {
    const { isError, text } = await raw(name, input);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }
  async function all(name: string, input = {}) {
    const items = [];
    for (let offset = 0; offset !== null; ) {
      const page = await call(name, { ...input, offset });
      items.push(...page.items);
      offset = page.nextOffset;
    }
    return items;
  }
  return { client, pid: transport.pid, raw, call, all };
}
