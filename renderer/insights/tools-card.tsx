import type { ReactNode } from "react";
import { BAND_STARTS_MS } from "../../shared/insights/durations.ts";
import type { ToolRow, Top } from "../../shared/insights/page.ts";
import { formatCount, formatDuration, plural } from "../../shared/model/units.ts";
import { BarChart } from "./bar-chart.tsx";
import { Card, formatted, LeftOut, LinkTo, Meter, Remark, Unknown } from "./parts.tsx";

const TIMES = { Total: "totalMs", p50: "p50Ms", p95: "p95Ms" } as const;

function bandName(band: number): string {
  const [start, end] = BAND_STARTS_MS.slice(band, band + 2).map(formatDuration);
  if (band === 0) return `under ${end}`;
  return end === undefined ? `${start} or more` : `${start} to ${end}`;
}

function Distribution({ tool: { name, bands, timed } }: { tool: ToolRow }): ReactNode {
  if (timed === 0) return <Unknown />;
  return (
    <BarChart
      name={`Durations of ${name}`}
      series={["tools"]}
      top={Math.max(...bands.map(({ count }) => count))}
      bars={bands.map(({ count, link }, band) => ({
        values: [count],
        description: `${name}, ${bandName(band)}: ${plural(count, "call")}`,
        link,
      }))}
    />
  );
}

function Row({ tool, longestMs }: { tool: ToolRow; longestMs: number }): ReactNode {
  return (
    <tr>
      <th scope="row" className="name">
        <LinkTo link={tool.links.call} className="clipped">
          {tool.name}
        </LinkTo>
        {tool.totalMs !== null && <Meter share={tool.totalMs / longestMs} series="tools" />}
      </th>
      <td>{formatCount(tool.calls)}</td>
      {(["failed", "unfinished"] as const).map((ending) => (
        <td key={ending}>
          <LinkTo
            link={tool.links[ending]}
            label={plural(tool[ending], `${ending} ${tool.name} call`)}
            className={ending === "failed" ? "bad" : "warn"}
          >
            {formatCount(tool[ending])}
          </LinkTo>
        </td>
      ))}
      {Object.values(TIMES).map((key) => (
        <td key={key}>{formatted(tool[key], formatDuration) ?? <Unknown />}</td>
      ))}
      <td>
        {tool.maxMs === null ? (
          <Unknown />
        ) : (
          <LinkTo link={tool.links.slowest} label={`${formatDuration(tool.maxMs)}: show the slowest ${tool.name} call`}>
            {formatDuration(tool.maxMs)}
          </LinkTo>
        )}
      </td>
      <td className="distribution">
        <Distribution tool={tool} />
      </td>
    </tr>
  );
}

export function ToolsCard({ tools }: { tools: Top<ToolRow> }): ReactNode {
  return (
    <Card title="Tools">
      {tools.total === 0 ? (
        <Remark>No tool calls.</Remark>
      ) : (
        <div className="table-room">
          <table>
            <thead>
              <tr>
                {["Tool", "Calls", "Failed", "Unfinished", ...Object.keys(TIMES), "Max"].map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
                <th
                  className="distribution"
                  title="How many calls took how long. Each band is about three times the one before."
                >
                  1 ms to 100 s
                </th>
              </tr>
            </thead>
            <tbody>
              {[...tools.items.entries()].map(([rank, tool]) => (
                <Row key={rank} tool={tool} longestMs={tools.items[0].totalMs ?? 0} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <LeftOut list={tools} />
    </Card>
  );
}
