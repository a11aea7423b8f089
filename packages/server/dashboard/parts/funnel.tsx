import type { Status, SummaryRow } from "@spotcheck/core";
import type { VNode } from "preact";
import { count } from "../format.js";
import { funnelSteps } from "../funnel-steps.js";
import { href, type Params } from "../location.js";
import { Link } from "./link.js";
import { Meter } from "./meter.js";

interface Props {
  readonly status: Status;
  readonly rows: readonly SummaryRow[];
  readonly scope: Params;
}

export function Funnel({ status, rows, scope }: Props): VNode {
  return (
    <section class="card funnel">
      <h2>From observed to scored</h2>
      <ol class="stack">
        {funnelSteps(status, rows, scope.judge).map((step) => (
          <li key={step.name}>
            <p class="row spread">
              <span>{step.name}</span> <strong>{count(step.count, step.unit)}</strong>
            </p>
            <Meter share={step.share} />
            {step.losses.map(({ name, status, isFault, ...loss }) => (
              <p key={name} class={`row spread small loss ${isFault ? "warn" : "muted"}`}>
                {status ? (
                  <Link href={href("runs", { ...scope, status })}>{name}</Link>
                ) : (
                  <span>{name}</span>
                )}{" "}
                <span>−{count(loss.count)}</span>
              </p>
            ))}
          </li>
        ))}
      </ol>
      <p class="muted small note">Each judge gives an admitted run one result.</p>
    </section>
  );
}
