import type { VNode } from "preact";
import type { Incident } from "../../src/views/incidents.js";
import type { Overview as Data } from "../../src/views/overview.js";
import { get, post } from "../api.js";
import { REFRESH_MS, useAction, useLoad } from "../hooks.js";
import { alertHref, whyHref } from "../incidents.js";
import { Filters } from "../parts/filters.js";
import { FirstRun } from "../parts/first-run.js";
import { Overview } from "../parts/overview.js";
import { Loaded, Problem } from "../parts/states.js";
import { defaultWindow, queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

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

function hasSeenNothing({ activity }: Data): boolean {
  return !activity?.pending && Object.keys(activity?.counts ?? {}).length === 0;
}

export function OverviewPage({ params, session }: PageProps): VNode {
  const scope = withPeriod(params, defaultWindow(session.latestAt));
  const isEmpty = session.latestAt === null;
  const overview = useLoad(
    async () => ({ data: await get<Data>("overview", queryOf(scope)), scope }),
    [scope, isEmpty],
    () => REFRESH_MS,
  );

  function actions(incident: Incident): VNode {
    const [link, why] = [alertHref(incident), whyHref(incident)];
    return (
      <>
        {incident.kind === "regression" && !incident.resolved && (
          <Accept incident={incident} onDone={overview.reload} />
        )}
        {why && (
          <a href={why} class={incident.resolved ? undefined : "button"}>
            See why
          </a>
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
      <Filters title="Overview" page="" params={scope} session={session} own={["groupBy"]} />
      <Loaded from={overview}>
        {(loaded) =>
          isEmpty && hasSeenNothing(loaded.data) ? (
            <FirstRun session={session} />
          ) : (
            <Overview {...loaded} actions={actions} />
          )
        }
      </Loaded>
    </>
  );
}
