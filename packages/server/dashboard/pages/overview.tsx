import type { Alert, Status } from "@spotcheck/core";
import type { VNode } from "preact";
import type { Trends } from "../../src/views/trends.js";
import { get, post } from "../api.js";
import { useAction, useInterval, useLoad } from "../hooks.js";
import { alertHref, type Incident, incidentsOf } from "../incidents.js";
import { type Params, scopeOf } from "../location.js";
import { Filters } from "../parts/filters.js";
import { Overview, type OverviewData } from "../parts/overview.js";
import { Loaded, Problem } from "../parts/states.js";
import { defaultWindow, queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

const REFRESH_MS = 60_000;

async function load(scope: Params): Promise<OverviewData> {
  const query = queryOf(scope);
  const [trends, status, recent, firing] = await Promise.all([
    get<Trends>("trends", query),
    get<Status>("status", { ...query, judge: undefined }),
    get<Alert[]>("alerts"),
    get<Alert[]>("alerts", { active: "true" }),
  ]);
  return { trends, status, incidents: incidentsOf([...recent, ...firing], scope), scope };
}

function Accept({ incident, onDone }: { incident: Incident; onDone(): void }): VNode {
  const action = useAction();
  function accept(): void {
    if (!confirm("Take the new level as the baseline? The alert resolves for everyone.")) return;
    action.run(() => post("alerts/accept", { incidentId: incident.incidentId }).then(onDone));
  }
  return (
    <>
      <button type="button" onClick={accept} disabled={action.busy}>
        Accept new level
      </button>
      <Problem error={action.error} />
    </>
  );
}

export function OverviewPage({ params, session }: PageProps): VNode {
  const scope = withPeriod(scopeOf(params), defaultWindow(session.latestAt));
  const overview = useLoad(() => load(scope), scope);
  useInterval(overview.reload, REFRESH_MS);

  function actions(incident: Incident): VNode {
    const link = alertHref(incident, session.evaluationWindowMs);
    return (
      <>
        {incident.kind === "regression" && !incident.resolved && (
          <Accept incident={incident} onDone={overview.reload} />
        )}
        {link && (
          <a href={link} class={incident.resolved ? undefined : "button"}>
            {incident.worstRuns.length > 0 ? "See worst runs" : "See runs"}
          </a>
        )}
      </>
    );
  }

  return (
    <>
      <Filters title="Overview" page="" params={scope} session={session} />
      <Loaded from={overview}>{(data) => <Overview {...data} actions={actions} />}</Loaded>
    </>
  );
}
