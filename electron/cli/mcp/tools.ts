import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { jsonLine, safe } from "../../../shared/model/inert.ts";
import { isoTime, plural } from "../../../shared/model/units.ts";
import { parseQuery } from "../../../shared/query/parse.ts";
import { SEVERITIES } from "../../../shared/rules/rule.ts";
import { complaintOf } from "../complaint.ts";
import type { Opened } from "../open.ts";
import { fitted, MAX_RESULT_LENGTH, paged } from "./bounds.ts";
import { DATA_NOTICE, QUERY_LANGUAGE } from "./guide.ts";
import * as results from "./results.ts";
import type { Shelf } from "./shelf.ts";

const whole = z.number().int().min(0);

function paging(usual: number): { offset: z.ZodDefault<z.ZodNumber>; limit: z.ZodDefault<z.ZodNumber> } {
  return {
    offset: whole.default(0).describe("The nextOffset of the page before"),
    limit: whole.min(1).max(200).default(usual).describe("At most this many items; fewer come if they are long"),
  };
}

const source = z.string().optional().describe("As list_sources gives it. Optional if the server was given only one.");
const conversation = z.string().describe("A conversation's id, or its beginning");
const narrowing = z.string().default("").describe("Narrows what is counted, in the query tool's language: since:1h");

async function resultOf(answer: () => Promise<object>): Promise<CallToolResult> {
  try {
    const text = jsonLine(fitted({ notice: DATA_NOTICE, ...(await answer()) }, MAX_RESULT_LENGTH));
    return { content: [{ type: "text", text }] };
  } catch (error) {
    return { content: [{ type: "text", text: fitted(safe(complaintOf(error))) as string }], isError: true };
  }
}

export function registerTools(server: McpServer, shelf: Shelf): void {
  function tool<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    answer: (input: z.output<z.ZodObject<Shape>>) => Promise<object>,
  ): void {
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const inputSchema: z.ZodType = z.strictObject(shape);
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      resultOf(() => answer(input as z.output<z.ZodObject<Shape>>)),
    );
  }

  function sourceTool<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    answer: (opened: Opened, input: z.output<z.ZodObject<Shape>>) => object | Promise<object>,
  ): void {
    tool(name, description, { source, ...shape }, (input) => {
      const common = input as { source?: string; query?: string; offset?: number };
      // A faulty query is refused before a large file is read.
      parseQuery(common.query ?? "");
      return shelf.read(common.source, (opened) => {
        // A first page searches afresh, since an age in a query counts from when its search began.
        if (!common.offset) opened.session.timelines.close();
        return answer(opened, input as z.output<z.ZodObject<Shape>>);
      });
    });
  }

  tool(
    "list_sources",
    "Start here. Lists the logs, transcripts and databases that can be read, newest first. `live` marks one written in the last two minutes. `given` names what the server was started with; a folder or server there is a source too. No other path can be read.",
    {
      filter: z.string().default("").describe("Words in the app's name, the path, the title or the project"),
      ...paging(20),
    },
    async ({ filter, offset, limit }) => {
      const { total, items, unread } = await shelf.list(filter, offset, limit);
      const page = paged(total, { offset, limit: items.length }, (position) => {
        const { path, app, title, project, modifiedAt, bytes, isLive } = items[position - offset];
        return { source: path, app, title, project, modified: isoTime(modifiedAt), bytes, live: isLive };
      });
      return {
        ...(shelf.given.length > 0 && { given: fitted(shelf.given) }),
        ...(unread > 0 && { caveats: [`${plural(unread, "older file")} not yet searched. Call again to go on.`] }),
        ...page,
      };
    },
  );
  sourceTool(
    "get_summary",
    "Counts a source's records, levels, conversations, user turns, tool calls and tokens, and gives its format and time span. Call it first on a new source, then get_findings. `tokens.input` is the uncached share.",
    {},
    results.summary,
  );
  sourceTool(
    "get_findings",
    "The faults that Turnscope's rules find, gravest first: retry loops, failed, slow and unfinished calls, crashes, leaked secrets and each app's own. Each has its first evidence lines and a next check. The quickest way to what went wrong; confirm the evidence with get_record.",
    { severity: z.enum(SEVERITIES).default("notice").describe("The least grave to include"), ...paging(20) },
    results.findings,
  );
  sourceTool(
    "get_errors",
    "Groups error records and failed calls by message, ignoring numbers and ids, the most frequent first. Each group cites its latest places.",
    { query: narrowing, ...paging(20) },
    results.errors,
  );
  sourceTool(
    "get_tool_timings",
    "For each tool: calls, failed, unfinished, and total, min, average, p50, p95 and max milliseconds over the `timed` results, the most time first. To see the slow calls themselves, query tool:NAME with order longest.",
    { query: narrowing, ...paging(50) },
    results.toolTimings,
  );
  sourceTool(
    "list_conversations",
    "A source's conversations or sessions, newest first, with their counts of turns, tool calls and failures. Pass an id to get_trace, or use it in a query as conversation:ID.",
    paging(20),
    results.conversations,
  );
  sourceTool(
    "get_trace",
    "One conversation as a tree of steps in reading order: turns, messages, tool calls, sub-agents and model requests, each with its status, duration and first line. A step belongs to the nearest one before it of lesser depth. For a long conversation, begin with depth 1.",
    { conversation, depth: whole.optional().describe("Leave out steps deeper than this"), ...paging(100) },
    results.trace,
  );
  sourceTool(
    "get_step",
    "One step in detail: a call's arguments and result, or a message's text, with its tokens and the records that began and ended it.",
    { conversation, step: whole.describe("Its number in get_trace, or in get_record's owner") },
    results.step,
  );
  sourceTool(
    "query",
    `Finds records, and gives each one's line, time, level, kind and a summary. \`matched\` counts them all, so a limit of 1 is enough to count.\n\n${QUERY_LANGUAGE}`,
    {
      query: z.string().default("").describe("Such as: tool:bash status:failed since:1h"),
      order: z.enum(["oldest", "newest", "longest"]).default("oldest"),
      context: whole.max(20).default(0).describe("Also give this many records before and after each match"),
      fields: z.boolean().default(false).describe("Include each record's fields, cut short"),
      ...paging(30),
    },
    results.query,
  );
  sourceTool(
    "get_record",
    "One record with its fields, and the conversation and step that own it. Name it as other results cite it: by line, or in a database by conversation and message. Where a value was cut, read the record's whole text in parts with rawOffset.",
    {
      line: whole.min(1).optional(),
      file: z.string().optional().describe("Where the citation names one"),
      part: whole.optional().describe("Where the citation has one: a line may hold several records"),
      conversation: z.string().optional().describe("In a database: the whole id"),
      message: whole.optional().describe("In a database: the message's index"),
      rawOffset: whole.optional().describe("Give the text as written instead, from this character on; begin with 0"),
    },
    results.record,
  );
}
