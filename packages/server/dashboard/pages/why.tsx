import type { Diagnosis } from "@spotcheck/core";
import type { VNode } from "preact";
import { get } from "../api.js";
import { count, range, score } from "../format.js";
import { useLoad } from "../hooks.js";
import { href, nameOf, type Params, paramOf, runHref } from "../location.js";
import { Filters } from "../parts/filters.js";
import { IntervalBar } from "../parts/interval-bar.js";
import { Meter } from "../parts/meter.js";
import { ShortList } from "../parts/short-list.js";
import { Empty, Loaded } from "../parts/states.js";
import { defaultWindow, queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

type Slice = Diagnosis["slices"][number];
type Kind = Diagnosis["kinds"][number];
type Condition = Slice["conditions"][number];

const EXAMPLES = 3;
const CHANGES = { new: "New", worse: "Got worse", mix: "More traffic", steady: "As weak before" };

const share = (part: number): string => `${Math.round(part * 100)}%`;

function conditionName({ key, value, negated }: Condition): string {
  return `${nameOf(key)} ${negated ? "≠" : "="} ${value}`;
}

function SliceLine({ slice, runs }: { slice: Slice; runs: Params }): VNode {
  const { conditions, aliases, mean, interval, restMean, scored, shareOfFall, change } = slice;
  const filters = conditions.map(({ key, value, negated }) => [
    `${negated ? "except." : ""}${paramOf(key)}`,
    value,
  ]);
  return (
    <li class="verdict">
      <p class="row spread">
        <a href={href("runs", { origin: "sample", ...runs, ...Object.fromEntries(filters) })}>
          {conditions.map(conditionName).join(" and ")}
        </a>
        {change && (
          <span class={change === "steady" ? "badge" : "badge warn"}>{CHANGES[change]}</span>
        )}
      </p>
      <IntervalBar value={mean} interval={interval} threshold={restMean} />
      <p class="muted small">
        <b class="low">{score(mean)}</b> ({range(interval)}) over {count(scored, "score")}, against{" "}
        {score(restMean)}. It goes with{" "}
        {shareOfFall
          ? `${share(shareOfFall)} of the fall`
          : `${share(slice.share)} of the lost points`}
        .
        {aliases.length > 0 &&
          ` Nearly the same runs have ${aliases.map(conditionName).join("; ")}.`}
      </p>
    </li>
  );
}

function KindLine({ kind, failures, runs }: { kind: Kind; failures: number; runs: Params }): VNode {
  const { name, by, shareBefore, examples } = kind;
  const isFacet = name && by !== "none" && by !== "model";
  const title = by === "label" ? `Labelled ${name} by the judge` : name || "The run failed";
  return (
    <li class="verdict">
      <p class="row spread">
        {isFacet ? (
          <a href={href("runs", { ...runs, [paramOf(by)]: name })}>{title}</a>
        ) : (
          <span>{title}</span>
        )}
        <strong class="nowrap">{count(kind.count)}</strong>
      </p>
      <Meter share={kind.count / failures} />
      <p class="muted small">
        {share(kind.count / failures)} of the failures
        {shareBefore !== null &&
          (shareBefore > 0 ? `, against ${share(shareBefore)} before` : ", and new")}
        {examples.slice(0, EXAMPLES).map((run) => (
          <>
            {" · "}
            <a class="id" href={runHref(run)}>
              {run.runId}
            </a>
          </>
        ))}
      </p>
    </li>
  );
}

function Findings({ diagnosis, scope }: { diagnosis: Diagnosis; scope: Params }): VNode {
  const { findings, slices, kinds, failures, partial, version } = diagnosis;
  const runs = { ...scope, version: version ?? undefined };
  return (
    <div class="stack">
      <section class="card stack tight findings">
        {findings.map((finding) => (
          <p key={finding}>{finding}</p>
        ))}
        <p class="muted small">
          This shows what goes with low scores, and not what causes them.{" "}
          {partial && "Only the newest scores of the period were read. "}
          <a href={href("runs", runs)}>See the runs</a>
        </p>
      </section>
      <div class="beside">
        <section class="card weak">
          <header class="row spread">
            <h2>Runs that score lower</h2>
            {slices.length > 0 && <span class="key muted small">the rest</span>}
          </header>
          {slices.length === 0 && <p class="muted">No group stands out from chance.</p>}
          <ShortList
            shown={8}
            items={slices.map((slice, index) => (
              <SliceLine key={index} slice={slice} runs={runs} />
            ))}
          />
        </section>
        <section class="card kinds">
          <h2>Kinds of failure</h2>
          {kinds.length === 0 && <p class="muted">No score is below the threshold.</p>}
          <ShortList
            shown={8}
            items={kinds.map((kind, index) => (
              <KindLine key={index} kind={kind} failures={failures} runs={runs} />
            ))}
          />
        </section>
      </div>
    </div>
  );
}

export function WhyPage({ params, session }: PageProps): VNode {
  const scope = withPeriod(params, defaultWindow(session.latestAt));
  const loaded = useLoad(
    async () =>
      scope.judge
        ? { diagnosis: await get<Diagnosis>("diagnosis", queryOf(scope)), scope }
        : undefined,
    scope,
  );
  return (
    <>
      <Filters title="Why" page="why" params={scope} session={session} />
      {scope.judge ? (
        <Loaded from={loaded}>{(data) => <Findings {...data} />}</Loaded>
      ) : (
        <Empty title="Choose a judge">
          This page looks for what goes with one judge's low scores.
        </Empty>
      )}
    </>
  );
}
