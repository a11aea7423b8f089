import type { Status } from "@spotcheck/core";
import type { VNode } from "preact";
import type { Series, Trends } from "../../src/views/trends.js";
import type { Incident } from "../incidents.js";
import { href, type Params } from "../location.js";
import { AgentSection, incidentsIn } from "./agent-section.js";
import { type Actions, FiringAlerts, PastAlerts } from "./alerts.js";
import { timelineOf } from "./chart.js";
import { Funnel } from "./funnel.js";
import { Link } from "./link.js";
import { Spend } from "./spend.js";
import { Empty } from "./states.js";

export interface OverviewData {
  readonly trends: Trends;
  readonly status: Status;
  readonly incidents: readonly Incident[];
  readonly scope: Params;
}

function NoScores({ status, scope }: Pick<OverviewData, "status" | "scope">): VNode {
  if (status.pending > 0) {
    return (
      <Empty title="Runs are waiting to be judged">
        Start <code>spotcheck worker</code>, or call <code>drain()</code>, if no worker is running.
      </Empty>
    );
  }
  const wasObserved = Object.keys(status.counts).length > 0;
  return (
    <Empty title="No scores in this period">
      {wasObserved ? (
        "Runs were observed, and the funnel shows what became of them. Scores count by when their run completed. "
      ) : (
        <>
          Call <code>observe(run)</code> with <code>enabled</code> and a <code>sampleRate</code>, or
          judge a file with <code>spotcheck run runs.jsonl</code>.{" "}
        </>
      )}
      {scope.window && scope.window !== "all" && (
        <Link href={href("", { window: "all" })}>Look at all time.</Link>
      )}
    </Empty>
  );
}

export function Overview(props: OverviewData & { actions?: Actions }): VNode {
  const { trends, status, incidents, scope, actions } = props;
  const timeline = timelineOf(trends);
  const firing = incidents.filter(({ resolved }) => !resolved);
  const past = incidents.filter(({ resolved }) => resolved && resolved.at >= timeline.start);

  // What is firing comes first, and so its agent does too.
  const isFiring = (series: Series): number => Number(incidentsIn(series, firing).length > 0);
  const series = trends.series.toSorted((a, b) => isFiring(b) - isFiring(a));
  const agents = [...new Set(series.map(({ agentName }) => agentName))];

  return (
    <div class="stack">
      <FiringAlerts incidents={firing} actions={actions} />
      <div class="overview">
        <div class="stack loose">
          {agents.length === 0 && <NoScores status={status} scope={scope} />}
          {agents.map((agent) => (
            <AgentSection
              key={agent}
              series={series.filter(({ agentName }) => agentName === agent)}
              timeline={timeline}
              incidents={incidents}
              scope={scope}
            />
          ))}
          <PastAlerts incidents={past} actions={actions} />
        </div>
        <div class="stack overview-side">
          <Funnel status={status} rows={trends.series} scope={scope} />
          <Spend status={status} rows={trends.series} />
        </div>
      </div>
    </div>
  );
}
