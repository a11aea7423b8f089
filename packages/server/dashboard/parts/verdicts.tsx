import type { StoredResult } from "@spotcheck/core";
import type { VNode } from "preact";
import type { RunDetail } from "../../src/views/run-detail.js";
import { count, dateTime, dollars, duration, json } from "../format.js";
import { Outcome } from "./outcome.js";
import { Fold } from "./tool-call.js";

/** Failures, then the lowest scores, then what was skipped. */
function urgency({ status, score }: StoredResult): number {
  return score ?? (status === "failed" ? -1 : 101);
}

function factsOf(result: StoredResult): string {
  const { model, version, latencyMs, attempts, costUsd, superseded, judgedAt } = result;
  return [
    superseded && dateTime(judgedAt),
    `version ${version}`,
    model,
    model && duration(latencyMs),
    model && (costUsd === null ? "cost unknown" : dollars(costUsd)),
    attempts > 1 && count(attempts, "attempt"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function Verdict({ result, threshold }: { result: StoredResult; threshold: number }): VNode {
  return (
    <li class="verdict">
      <p class="row spread">
        <span>
          <strong>{result.judge}</strong>{" "}
          {result.status === "scored" && <span class="muted">{result.label}</span>}
          {result.status === "failed" && <code>{result.code}</code>}
        </span>
        <Outcome result={result} threshold={threshold} />
      </p>
      {result.reason && <p class="text">{result.reason}</p>}
      {result.status === "failed" && result.reply && <Fold title="Reply" text={result.reply} />}
      {result.status === "scored" && result.details && (
        <Fold title="Details" text={json(result.details)} />
      )}
      <p class="muted small">{factsOf(result)}</p>
    </li>
  );
}

export function Verdicts({ detail: { results, threshold } }: { detail: RunDetail }): VNode {
  const current = results.filter(({ superseded }) => !superseded);
  const earlier = results.filter(({ superseded }) => superseded);
  const list = (some: readonly StoredResult[]): VNode => (
    <ul>
      {some.map((result) => (
        <Verdict key={result.id} result={result} threshold={threshold} />
      ))}
    </ul>
  );
  if (results.length === 0) return <p class="muted">This run is waiting for its judges.</p>;
  return (
    <>
      {list(current.sort((a, b) => urgency(a) - urgency(b)))}
      {earlier.length > 0 && (
        <details class="more">
          <summary>{count(earlier.length, "earlier verdict")}</summary>
          {list(earlier)}
        </details>
      )}
    </>
  );
}
