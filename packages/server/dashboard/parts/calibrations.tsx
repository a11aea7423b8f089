import type { Calibration } from "@spotcheck/core";
import type { VNode } from "preact";
import { count, percent, range } from "../format.js";
import { runHref } from "../location.js";
import { IntervalBar } from "./interval-bar.js";
import { Link } from "./link.js";
import { People } from "./people.js";
import { ShortList } from "./short-list.js";

function Stat({ name, value, note }: { name: string; value: string; note: string }): VNode {
  return (
    <div>
      <dt class="muted small">{name}</dt>
      <dd class="figure">{value}</dd>
      <dd class="muted small">{note}</dd>
    </div>
  );
}

function Rate({ name, rate }: { name: string; rate: Calibration["raw"] }): VNode {
  return (
    <div>
      <p class="row spread">
        <span>{name}</span>{" "}
        <span class="nowrap">
          <strong>{percent(rate.rate)}</strong>{" "}
          <span class="muted small">{range(rate.interval, 1)}</span>
        </span>
      </p>
      <IntervalBar value={rate.rate} interval={rate.interval} />
    </div>
  );
}

function Disagreement({ run }: { run: Calibration["disagreements"][number] }): VNode {
  const isPass = run.kind === "false-pass";
  return (
    <li class="row">
      <span class={isPass ? "badge bad" : "badge warn"}>
        {isPass ? "False pass" : "False fail"}
      </span>
      <Link class="id clip" href={runHref(run)}>
        {run.runId}
      </Link>
      <span class="muted small nowrap">
        judge {Number(run.score.toFixed(2))}, label {Number(run.label.toFixed(2))}
      </span>
    </li>
  );
}

function Card({ row }: { row: Calibration }): VNode {
  const { n, agreement, kappa, kappaInterval, corrected, disagreements } = row;
  return (
    <article class="card calibration">
      <h2>
        {row.judge}{" "}
        <span class="muted small">
          version {row.version} ·{" "}
          {row.passScore === null
            ? "each run by the pass mark of its tenant or agent"
            : `pass mark ${row.passScore}`}
        </span>
      </h2>
      <dl class="stats">
        <Stat
          name="Agreement"
          value={agreement === null ? "–" : percent(agreement * 100)}
          note={`on ${count(n, "labelled run")}`}
        />
        <Stat
          name="Cohen's kappa"
          value={kappa?.toFixed(2) ?? "–"}
          note={kappaInterval ? range(kappaInterval, 2) : "needs passes and fails"}
        />
        <Stat name="False passes" value={count(row.falsePasses)} note="labelled as fails" />
        <Stat name="False fails" value={count(row.falseFails)} note="labelled as passes" />
      </dl>
      <div class="stack">
        <Rate name={`Judge's pass rate, on ${count(row.scored, "run")}`} rate={row.raw} />
        {corrected ? (
          <Rate name={`Corrected by ${count(row.randomLabels, "random label")}`} rate={corrected} />
        ) : (
          <p class="muted small">
            A corrected rate needs ten runs labelled in Review, and this judge has{" "}
            {row.randomLabels}. Runs that were picked by hand do not count.
          </p>
        )}
      </div>
      {disagreements.length > 0 && (
        <section class="disagreements">
          <h3>{count(disagreements.length, "disagreement")}</h3>
          <ShortList
            shown={4}
            items={disagreements.map((run) => (
              <Disagreement key={`${run.tenantId}\0${run.runId}`} run={run} />
            ))}
          />
        </section>
      )}
      <People row={row} />
    </article>
  );
}

export function hasLabels(rows: readonly Calibration[]): boolean {
  return rows.some(({ n, splits }) => n + splits.length > 0);
}

export function Calibrations({ rows }: { rows: readonly Calibration[] }): VNode {
  return (
    <div class="stack">
      <p class="muted">
        A score or a label passes if it is at least the pass mark. Kappa is agreement beyond chance:
        0 is guessing, and 1 is perfect. The corrected rate estimates what labelling every run would
        give. Ranges are 95% intervals.
      </p>
      {rows.map((row) => (
        <Card key={`${row.judge}\0${row.version}`} row={row} />
      ))}
    </div>
  );
}
