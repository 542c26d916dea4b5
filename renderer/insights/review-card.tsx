import type { ReactNode } from "react";
import type { Link, ReviewPage } from "../../shared/insights/page.ts";
import {
  type Counts,
  describePrompt,
  type FailedPrompt,
  formatRate,
  type RequestCounts,
  ranked,
} from "../../shared/insights/review.ts";
import { dotted } from "../../shared/model/phrase.ts";
import { formatCount, plural } from "../../shared/model/units.ts";
import { fieldTerm } from "../../shared/query/edit.ts";
import { usePreference } from "../state/store.ts";
import { Button, Stats } from "../ui/controls.tsx";
import { fullTime } from "../ui/time.ts";
import { narrow, openLink } from "./open-link.ts";
import { Card, LeftOut, LinkTo, Meter, Remark } from "./parts.tsx";
import { type Series, SeriesChart } from "./series-chart.tsx";

const FAILURE_RATE: Series<RequestCounts> = {
  id: "failed",
  label: "Failed",
  value: ({ requests, failures }) => failures / requests,
};

interface Entry {
  name: string;
  share: number;
  figure: string;
  link: Link;
}

function Ranking({ title, entries }: { title: string; entries: Entry[] }): ReactNode {
  return (
    <div>
      <h3>{title}</h3>
      {entries.length === 0 && <Remark>None.</Remark>}
      <ul aria-label={title} className="long">
        {[...entries.entries()].map(([rank, { name, share, figure, link }]) => (
          <li key={rank} className="ranked">
            <LinkTo link={link} className="clipped">
              {name}
            </LinkTo>
            <Meter share={share} series="failed" />
            <span className="figure">{figure}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function failuresBy(field: string, counts: Counts, failedCount: number): Entry[] {
  return ranked(counts).map(([name, count]) => ({
    name,
    share: count / failedCount,
    figure: formatCount(count),
    link: { terms: `kind:result status:failed ${fieldTerm(field, name)}` },
  }));
}

function listed(counts: Counts): string {
  return dotted(...ranked(counts).map(([name, count]) => `${name} ${formatCount(count)}`)) || "none";
}

function Prompt({ prompt, most }: { prompt: FailedPrompt; most: number }): ReactNode {
  const zone = usePreference("times");
  const terms = fieldTerm("promptHash", prompt.promptHash);
  return (
    <details>
      <summary className="ranked">
        <span className="clipped">{describePrompt(prompt)}</span>
        <Meter share={prompt.count / most} series="failed" />
        <span className="figure">{formatCount(prompt.count)}</span>
      </summary>
      <dl className="prompt-facts">
        {Object.entries({
          Prompt: describePrompt(prompt),
          Hash: prompt.promptHash,
          Outcomes: listed(prompt.outcomes),
          Categories: listed(prompt.reasonCategories),
          "Last failed": prompt.lastAt === null ? "unknown" : fullTime(Date.parse(prompt.lastAt), zone),
        }).map(([label, value]) => (
          <div key={label}>
            <dt className="muted">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p className="actions">
        <Button onClick={() => narrow(terms)}>Review this prompt only</Button>
        <Button onClick={() => openLink({ terms })}>Show its events</Button>
      </p>
    </details>
  );
}

export function ReviewCard({ review }: { review: ReviewPage }): ReactNode {
  const { requests, failedCount, server, topFailedPrompts, sessions } = review;
  if (requests === 0) {
    return (
      <Card title="Review">
        <Remark>No requests.</Remark>
      </Card>
    );
  }
  return (
    <Card title="Review">
      <Stats
        stats={[
          { label: "requests", value: formatCount(requests) },
          { label: "applied", value: formatCount(review.appliedCount) },
          { label: "failed", value: formatCount(failedCount) },
          { label: "of requests failed", value: formatRate(review.failureRate) },
          { label: `the server's rate, of ${plural(server.rows, "row")}`, value: formatRate(server.failureRate) },
        ]}
      />
      <Remark>{server.explanation}</Remark>
      <SeriesChart
        title="Failure rate over time"
        noun="request"
        series={[FAILURE_RATE]}
        bars={review.bars}
        format={formatRate}
      />
      <div className="side-by-side">
        <Ranking title="Failures by outcome" entries={failuresBy("outcome", review.failureByOutcome, failedCount)} />
        <Ranking
          title="Failures by category"
          entries={failuresBy("reasonCategory", review.failureByReasonCategory, failedCount)}
        />
      </div>
      <div className="sessions">
        <Ranking
          title="Failure rate by session"
          entries={sessions.items.map(({ session, requests: all, failures }) => ({
            name: session || "No session",
            share: failures / all,
            figure: `${formatCount(failures)} of ${formatCount(all)} · ${formatRate(failures / all)}`,
            link: { terms: session ? fieldTerm("session", session) : "-session:*" },
          }))}
        />
        <LeftOut list={sessions} />
      </div>
      {topFailedPrompts.length > 0 && <h3>Top failed prompts</h3>}
      {topFailedPrompts.map((prompt) => (
        <Prompt key={prompt.promptHash} prompt={prompt} most={topFailedPrompts[0].count} />
      ))}
      <h3>Recommendations</h3>
      <ul className="advice">
        {review.recommendations.map((advice) => (
          <li key={advice}>{advice}</li>
        ))}
      </ul>
    </Card>
  );
}
