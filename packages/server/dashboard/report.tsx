import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { ReportData } from "../src/pages/report-data.js";
import type { RunDetail } from "../src/views/run-detail.js";
import { dateTime, duration } from "./format.js";
import { incidentsOf } from "./incidents.js";
import { Brand } from "./parts/brand.js";
import { Calibrations } from "./parts/calibrations.js";
import { Conversation } from "./parts/conversation.js";
import { IsReport } from "./parts/link.js";
import { Outcome } from "./parts/outcome.js";
import { Overview } from "./parts/overview.js";
import { Verdicts } from "./parts/verdicts.js";

function coverage({ filter, createdAt }: ReportData): string {
  const { from, to, window, metadata, ...fields } = filter;
  const named = Object.entries({ ...fields, ...metadata }).filter(
    ([, value]) => value !== undefined,
  );
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return [
    ...named.map(([name, value]) => `${name} ${value}`),
    window !== undefined && `a span of ${duration(Number(window))}`,
    from && `from ${dateTime(+new Date(from))}`,
    to && `until ${dateTime(+new Date(to))}`,
    !window && !from && !to && "All time",
    `written ${new Date(createdAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" })} (${timeZone})`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function WorstRun({ detail }: { detail: RunDetail }): VNode {
  const [worst] = detail.results
    .filter(({ status, superseded }) => status === "scored" && !superseded)
    .sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
  return (
    <details class="worst-run">
      <summary class="card">
        {worst && <Outcome result={worst} threshold={detail.threshold} />}
        <strong class="id clip">{detail.runId}</strong>
        <span class="clip muted">{[worst?.judge, worst?.reason].filter(Boolean).join(": ")}</span>
      </summary>
      <div class="run">
        <section class="card run-verdicts">
          <h2>Verdicts</h2>
          <Verdicts detail={detail} />
        </section>
        <Conversation run={detail.run} />
      </div>
    </details>
  );
}

function Report({ data }: { data: ReportData }): VNode {
  const { trends, status, alerts, filter, calibrations, worstRuns } = data;
  return (
    <IsReport.Provider value={true}>
      <header class="top">
        <Brand />
      </header>
      <main class="report">
        <header class="heading">
          <div>
            <h1>Quality report</h1>
            <p class="muted">{coverage(data)}</p>
          </div>
        </header>
        <Overview
          trends={trends}
          status={status}
          incidents={incidentsOf(alerts, filter)}
          scope={{ judge: filter.judge }}
        />
        {calibrations.some(({ n }) => n > 0) && (
          <section>
            <h2>Calibration</h2>
            <Calibrations rows={calibrations} />
          </section>
        )}
        {worstRuns.length > 0 && (
          <section>
            <h2>Lowest-scoring runs</h2>
            {worstRuns.map((detail) => (
              <WorstRun key={`${detail.tenantId}\0${detail.runId}`} detail={detail} />
            ))}
          </section>
        )}
      </main>
    </IsReport.Provider>
  );
}

export function renderBody(data: ReportData): string {
  return renderToString(<Report data={data} />);
}
