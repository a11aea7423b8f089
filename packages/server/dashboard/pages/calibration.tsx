import type { Calibration } from "@spotcheck/core";
import type { VNode } from "preact";
import { get } from "../api.js";
import { useLoad } from "../hooks.js";
import { href, scopeOf } from "../location.js";
import { Calibrations, hasLabels } from "../parts/calibrations.js";
import { Filters } from "../parts/filters.js";
import { FirstRun } from "../parts/first-run.js";
import { Empty, Loaded } from "../parts/states.js";
import { queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

export function CalibrationPage({ params, session }: PageProps): VNode {
  const scope = withPeriod(params, "all");
  const calibrations = useLoad(() => get<Calibration[]>("calibration", queryOf(scope)), scope);
  return (
    <>
      <Filters title="Calibration" page="calibration" params={scope} session={session} />
      <Loaded from={calibrations}>
        {(rows) =>
          hasLabels(rows) ? (
            <Calibrations rows={rows} />
          ) : session.latestAt === null ? (
            <FirstRun session={session} />
          ) : (
            <Empty title="No scored run has a label yet">
              Labels show how far each judge can be trusted.{" "}
              <a href={href("review", scopeOf(scope))}>Review a random sample</a>: ten runs are
              enough for a first corrected score.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
