import type { Status } from "@spotcheck/core";
import type { VNode } from "preact";
import type { Trends } from "../../src/views/trends.js";
import { concerns, type Incident } from "../incidents.js";
import { href, type Params } from "../location.js";
import { type Actions, FiringAlerts, PastAlerts } from "./alerts.js";
import { timelineOf } from "./chart.js";
import { Funnel } from "./funnel.js";
import { Link } from "./link.js";
import { SeriesCard } from "./series-card.js";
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
        "Runs were observed, and the funnel shows what became of them. "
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

  const agents = [...new Set(trends.series.map(({ agentName }) => agentName))];
  const isFiring = (name?: string): number => +firing.some(({ agentName }) => agentName === name);
  agents.sort((a, b) => isFiring(b) - isFiring(a));

  return (
    <div class="stack">
      <FiringAlerts incidents={firing} actions={actions} />
      <div class="overview">
        <div class="stack loose">
          {agents.length === 0 && <NoScores status={status} scope={scope} />}
          {agents.map((agent) => {
            const own = trends.series.filter(({ agentName }) => agentName === agent);
            return (
              <section key={agent}>
                <h2 class="agent">
                  <span class="muted">Agent</span> {agent}
                </h2>
                <div class="series-grid">
                  {own.map((series) => (
                    <SeriesCard
                      key={`${series.judge}\0${series.version}`}
                      series={series}
                      showVersion={own.filter(({ judge }) => judge === series.judge).length > 1}
                      timeline={timeline}
                      incidents={incidents.filter((one) => one.agentName && concerns(one, series))}
                      scope={scope}
                    />
                  ))}
                </div>
              </section>
            );
          })}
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
