import { CLI } from "../support/scratch.ts";
import { env, generated, MEGABYTES } from "./inputs.ts";
import { atLeast, atMost, inTurns, ms, report, runProcess } from "./measure.ts";

/** DuckDB is given the schema, which spares it a look at the file. */
const queryOver = (path: string) => `
  SELECT data.name AS name, count(data.durationMs) AS timed, count(*) FILTER (NOT data.ok) AS failed,
    sum(data.durationMs), min(data.durationMs), avg(data.durationMs), max(data.durationMs),
    quantile_disc(data.durationMs, [0.5, 0.95]) AS percentiles
  FROM read_ndjson('${path}',
    columns = {cat: 'VARCHAR', evt: 'VARCHAR', data: 'STRUCT(name VARCHAR, durationMs INTEGER, ok BOOLEAN)'})
  WHERE cat = 'tool' AND evt = 'result' GROUP BY 1`;

export function timing() {
  const { path } = generated("tallow");
  const tools = (options = {}) => runProcess([process.execPath, CLI, "tools", path, "--json"], env, options);
  const duckdb = () => runProcess(["duckdb", "-json", "-c", queryOver(path)], env);
  const counts = ({ stdout }: { stdout: string }) =>
    JSON.parse(stdout)
      .map(({ name, timed, failed }) => `${name} ${timed} ${failed}`)
      .sort()
      .join();
  if (counts(tools()) !== counts(duckdb())) throw new Error("tools and DuckDB disagree");
  const [first, again, theirs] = inTurns(7, tools, () => tools({ isCached: true }), duckdb);
  report(
    `tools, ${MEGABYTES} MB never seen`,
    `${ms(first)}, DuckDB ${ms(theirs)}: ${(first / theirs).toFixed(2)}x its time`,
    atMost(first / theirs, 2),
  );
  report(
    "  again, from the cached index",
    `${ms(again)}: ${(theirs / again).toFixed(2)}x as fast`,
    atLeast(theirs / again, 2),
  );
}
