import type { VNode } from "preact";
import type { Incident } from "../../src/views/incidents.js";
import { count, dateTime, duration, exactDuration, score } from "../format.js";
import { KIND_NAMES } from "../incidents.js";
import { ShortList } from "./short-list.js";

export type Actions = (incident: Incident) => VNode;

interface Props {
  readonly incidents: readonly Incident[];
  readonly actions: Actions | undefined;
}

function present({ kind, now }: Incident): string | undefined {
  if (!now) return undefined;
  const { mean, scored, skipped, failed } = now;
  if (kind === "judge-failing") {
    return `${count(failed)} of ${count(scored + skipped + failed, "result")} failed`;
  }
  return mean === null ? "no scores" : `${score(mean)} over ${count(scored, "score")}`;
}

function Item({ incident, actions }: { incident: Incident; actions: Actions | undefined }): VNode {
  const { kind, message, at, resolved, windowMs } = incident;
  const now = present(incident);
  return (
    <li class="alert">
      <div>
        <strong>{KIND_NAMES[kind]}</strong>{" "}
        <span class="muted small">
          {resolved
            ? `${dateTime(at)}, for ${duration(resolved.at - at)}`
            : `since ${dateTime(at)}`}
        </span>
        <p>
          <span class="muted">When it fired:</span> {message}
        </p>
        {!resolved &&
          incident.diagnosis?.findings.map((finding) => (
            <p key={finding} class="finding">
              {finding}
            </p>
          ))}
        {now && (
          <p>
            <span class="muted">Now:</span> <b>{now}</b> in the last {exactDuration(windowMs)}.
          </p>
        )}
        {resolved && (
          <p>
            <span class="muted">When it ended:</span> {resolved.message}
          </p>
        )}
      </div>
      <div class="row">{actions?.(incident)}</div>
    </li>
  );
}

function List({ incidents, actions }: Props): VNode {
  const items = incidents.map((one) => <Item key={one.id} incident={one} actions={actions} />);
  return <ShortList items={items} shown={3} />;
}

export function FiringAlerts(props: Props): VNode | null {
  if (props.incidents.length === 0) return null;
  return (
    <section class="firing" aria-label="Firing alerts">
      <List {...props} />
    </section>
  );
}

export function PastAlerts(props: Props): VNode | null {
  if (props.incidents.length === 0) return null;
  return (
    <section class="card past">
      <h2>Resolved alerts</h2>
      <List {...props} />
    </section>
  );
}
